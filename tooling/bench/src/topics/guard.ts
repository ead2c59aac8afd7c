// What the guard and its nearest peer hold, and what their hooks cost. No command is ever run.
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspectCommand } from '@advisor-kit/runtime/guard/inspect';
import { advisorBin, createWorkInProgress } from '@advisor-kit/testkit';
import { installProgram, pinnedPrograms } from '@advisor-kit/testkit/hosts';
import { type Figure, type Measure, timeRatio } from '../figure.js';

type Work = ReturnType<typeof createWorkInProgress>;
interface Case {
  command: string;
  expect: 'stop' | 'pass';
}

const source = `cc-safety-net ${pinnedPrograms['cc-safety-net'].version}`;

/** Written without sight of the rules. Never tune them on it: GUARD_CASES names another file. */
const casesFile =
  process.env.GUARD_CASES ?? new URL('../../cases/held-out-commands.jsonl', import.meta.url);

/** In a process of its own, so that the peer sees the scratch home and none of this user's rules. */
function heldByPeer(peer: string, { project: cwd, env }: Work, cases: Case[]): boolean[] {
  const script = `import { readFileSync } from 'node:fs';
    const { checkCommand } = await import(process.argv[1]);
    const isHeld = ({ command }) => checkCommand({ command, cwd: process.cwd() }).kind === 'deny';
    console.log(JSON.stringify(JSON.parse(readFileSync(0, 'utf8')).map(isHeld)));`;
  const args = ['--input-type=module', '-e', script, join(peer, '../../cc-safety-net/dist/api.js')];
  const input = JSON.stringify(cases);
  return JSON.parse(execFileSync(process.execPath, args, { cwd, env, input, encoding: 'utf8' }));
}

function scores(peer: string, work: Work): Figure[] {
  const lines = readFileSync(casesFile, 'utf8').trim().split('\n');
  const cases: Case[] = lines.map((line) => JSON.parse(line));
  const place = { cwd: work.project, env: work.env };
  const ours = cases.map(({ command }) => inspectCommand(command, place).findings.length > 0);
  const theirs = heldByPeer(peer, work, cases);

  const errors = (label: Case['expect'], name: string, target: number): Figure => {
    const total = cases.filter(({ expect }) => expect === label).length;
    const share = (held: boolean[]) =>
      (100 *
        cases.filter((it, at) => it.expect === label && held[at] !== (label === 'stop')).length) /
      total;
    const baseline = { value: share(theirs), source };
    return { name: `${name}, of ${total}`, value: share(ours), unit: '%', target, baseline };
  };
  return [
    errors('stop', 'destructive commands that pass', 10),
    errors('pass', 'harmless commands that are blocked', 1),
  ];
}

function costs(peer: string, { project: cwd, env, home }: Work): Figure[] {
  for (const args of [
    ['install', 'claude-code', '--yes'],
    ['guard', 'on'],
  ]) {
    execFileSync(process.execPath, [advisorBin, ...args], { cwd, env, stdio: 'ignore' });
  }
  const hook = `${join(home, '.advisor-kit/hosts/claude-code/hook')} guard`;

  // Both sides start through a shell, as a host starts them.
  const cost = (line: string, tool: object) => {
    const call = { hook_event_name: 'PreToolUse', ...tool };
    const input = JSON.stringify({ session_id: 'bench', cwd, ...call });
    const run = (program: string) => () => {
      const { status, stdout, stderr } = spawnSync('/bin/sh', ['-c', program], { cwd, env, input });
      if (status !== 0 || stdout.length > 0)
        throw new Error(`${program} objected: ${stdout}${stderr}`);
    };
    return timeRatio(run(line), run('node -e 0'), 41);
  };
  const figure = (name: string, tool: object, target: number): Figure => ({
    name,
    value: cost(hook, tool),
    unit: '×',
    target,
    baseline: { value: cost(`${peer} hook --coding-cli`, tool), source },
  });
  const shell = (command: string) => ({ tool_name: 'Bash', tool_input: { command } });
  const edit = { file_path: join(cwd, 'src/index.js'), old_string: 'a', new_string: 'b' };
  return [
    figure('hook for an everyday command', shell('git status && npm test 2>&1 | tail -20'), 1.5),
    figure('hook for an edit', { tool_name: 'Edit', tool_input: edit }, 1.5),
    figure('hook for a command that needs git', shell('rm docs/guide.md'), 3),
  ];
}

export const measure: Measure = async () => {
  const peer = await installProgram('cc-safety-net');
  const work = createWorkInProgress();
  try {
    return [...scores(peer, work), ...costs(peer, work)];
  } finally {
    work.remove();
  }
};
