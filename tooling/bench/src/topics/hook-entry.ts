import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createScratch, type Scratch } from '@advisor-kit/testkit';
import { type Figure, type Measure, timeRatio } from '../figure.js';

type Definitions = Record<string, { hooks: { command: string }[] }[]>;

const hookFiles = {
  codex: '.codex/hooks.json',
  'claude-code': '.claude/skills/advisor-kit/hooks/hooks.json',
};

function commandsIn(path: string): string[] {
  const { hooks }: { hooks: Definitions } = JSON.parse(readFileSync(path, 'utf8'));
  return Object.values(hooks).flatMap((groups) =>
    groups.flatMap((group) => group.hooks.map(({ command }) => command)),
  );
}

/** Both sides start through a shell, as a host starts them. */
function costOf({ env, project: cwd }: Scratch, command: string): number {
  const input = JSON.stringify({ session_id: 'idle', cwd, last_assistant_message: 'Done.' });
  const run = (line: string) => () => {
    const { status, stdout, stderr } = spawnSync('/bin/sh', ['-c', line], { env, cwd, input });
    if (status !== 0 || stdout.length > 0)
      throw new Error(`${line} was not idle: ${stdout}${stderr}`);
  };
  return timeRatio(run(command), run('node -e 0'));
}

export const measure: Measure = async () => {
  const scratch = createScratch();
  try {
    await scratch.advisor(['install', ...Object.keys(hookFiles), '--yes']);
    return Object.entries(hookFiles).flatMap(([host, file]) => {
      const commands = commandsIn(join(scratch.home, file));
      const stop = commands.find((command) => command.includes('stop')) ?? commands[0];
      if (!stop) return [];
      const figure: Figure = {
        name: `${host} hook with nothing to do`,
        value: costOf(scratch, stop),
        unit: '× node -e 0',
        target: 1.3,
        baseline: { value: 2.5, source: 'openai/codex-plugin-cc, switched off' },
      };
      return [figure];
    });
  } finally {
    scratch.remove();
  }
};
