import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { agents } from '@advisor-kit/core/rules/agents';
import { createScratch, type Scratch } from '@advisor-kit/testkit';
import { type Figure, type Measure, timeRatio } from '../figure.js';

const hosts = agents.filter(({ driver }) => driver === 'hooks').map(({ host }) => host);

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
    await scratch.advisor(['install', ...hosts, '--yes']);
    return hosts.map(
      (host): Figure => ({
        name: `${host} hook with nothing to do`,
        value: costOf(scratch, `${join(scratch.advisorHome, 'hosts', host, 'hook')} stop`),
        unit: '×',
        target: 1.3,
        baseline: { value: 2.5, source: 'openai/codex-plugin-cc, switched off †' },
      }),
    );
  } finally {
    scratch.remove();
  }
};
