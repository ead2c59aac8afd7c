// `advisor run --jobs 4` beside ralph-tui with four workers. A scripted worker sleeps for as long as
// its task's title says, and the advisor calls every task finished. A time is the whole command's.
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { createScratch, type Scratch } from '@advisor-kit/testkit';
import {
  addProgram,
  addShellWorker,
  installProgram,
  pinnedPrograms,
} from '@advisor-kit/testkit/hosts';
import { startModel } from '@advisor-kit/testkit/models';
import type { Measure } from '../figure.js';

const workers = 4;
/** Each of these two tasks passes alone, and they merge without a conflict. */
const clashing = ['job-left-1', 'job-right-1'];
const check = '! { test -e src/job-left-1.js && test -e src/job-right-1.js; }';

/** A prompt lists other tasks after a dash, and a follow-up names none. */
const work = `name=$(printf '%s\\n' "$PROMPT" | grep -v '^- ' | grep -o 'job-[a-z0-9]*-[0-9]*' | head -1)
[ -z "$name" ] || { sleep "\${name##*-}"; echo 'export {};' > "src/$name.js"; }`;

/** Works through the tasks, and returns the branch that it leaves with the seconds that it took. */
type Runner = (scratch: Scratch, titles: string[]) => Promise<{ branch: string; seconds: number }>;

async function timed<T>(command: () => Promise<T>) {
  const started = performance.now();
  return { result: await command(), seconds: (performance.now() - started) / 1000 };
}

const ours =
  (jobs: number, command = check): Runner =>
  async (scratch, titles) => {
    const model = await startModel(() => '{"action": "finished", "reason": "It says so."}');
    try {
      scratch.configure(`via: api\nmodel: scripted\nbaseUrl: ${model.baseUrl}`);
      scratch.write({ 'TASKS.md': titles.map((title) => `- [ ] ${title}\n`).join('') });
      addShellWorker(scratch, `${work}\necho Done.`);
      const args = ['run', '--tasks', 'TASKS.md', '--check', command, '--jobs', `${jobs}`];
      const { result, seconds } = await timed(() => scratch.advisorJson(args));
      return { branch: result.json.branch, seconds };
    } finally {
      await model.close();
    }
  };

const ralphTui: Runner = async (scratch, titles) => {
  await addProgram(scratch, 'bun');
  const program = await installProgram('ralph-tui');
  const userStories = titles.map((title, at) => {
    const story = { id: `US-${at + 1}`, title, description: title, priority: 1, passes: false };
    return { ...story, acceptanceCriteria: [`\`${check}\` passes`] };
  });
  const reply =
    '{"type":"assistant","message":{"content":[{"type":"text","text":"<promise>COMPLETE</promise>"}]}}';
  scratch.write({
    'prd.json': JSON.stringify({ name: 'Bench', userStories }),
    '.ralph-tui/config.toml':
      'configVersion = "2.1"\nagent = "claude"\ntracker = "json"\nautoCommit = true\n',
    '../bin/claude': `#!/bin/sh\n[ "$1" != --version ] || { echo 2.1.0; exit; }\nPROMPT=$(cat)\n${work}\necho '${reply}'\n`,
  });
  chmodSync(join(scratch.bin, 'claude'), 0o755);
  scratch.git('add', '--all');
  scratch.git('commit', '--message=Plan');
  const args = [
    'run',
    '--prd',
    'prd.json',
    '--headless',
    '--no-setup',
    '--no-notify',
    '--parallel',
    `${workers}`,
  ];
  const { result, seconds } = await timed(() =>
    scratch.run('bun', [program, ...args], { timeout: 600_000 }),
  );
  const branch = scratch.git(
    'for-each-ref',
    '--format=%(refname:short)',
    'refs/heads/ralph-session',
  );
  if (!branch) throw new Error(`ralph-tui left no branch:\n${result.stdout}\n${result.stderr}`);
  return { branch, seconds };
};

async function night(runner: Runner, titles: string[]) {
  const scratch = createScratch({ 'src/index.js': 'export {};\n' });
  try {
    const { branch, seconds } = await runner(scratch, titles);
    const files = scratch.git('ls-tree', '--name-only', `${branch}:src`);
    return { seconds, landed: titles.filter((title) => files.includes(`${title}.js`)) };
  } finally {
    scratch.remove();
  }
}

async function secondsFor(runner: Runner, lengths: number[]): Promise<number> {
  const { seconds, landed } = await night(
    runner,
    lengths.map((length, at) => `job-n${at}-${length}`),
  );
  // A runner that stopped early would look fast.
  if (landed.length < lengths.length)
    throw new Error(`Only ${landed.length} of ${lengths.length} tasks landed.`);
  return seconds;
}

/** Each task, in the list's order, goes to the worker that is free first, and nothing else takes time. */
function idealSeconds(lengths: number[]): number {
  const freeAt: number[] = Array(workers).fill(0);
  for (const length of lengths) {
    const first = Math.min(...freeAt);
    freeAt[freeAt.indexOf(first)] = first + length;
  }
  return Math.max(...freeAt);
}

async function isRed(runner: Runner): Promise<number> {
  // With only two tasks, ralph-tui's parallel mode starts no worker.
  const { landed } = await night(runner, [...clashing, 'job-n1-1', 'job-n2-1']);
  if (landed.length < 3) throw new Error(`Only ${landed.length} of 4 tasks landed.`);
  return Number(clashing.every((title) => landed.includes(title)));
}

const repeated = (lengths: number[], times: number) =>
  Array.from({ length: times }, () => lengths).flat();

export const measure: Measure = async () => {
  const source = `ralph-tui ${pinnedPrograms['ralph-tui'].version}`;
  const own = ours(workers);
  const uneven = repeated([14, 2, 2, 2], 2);
  const longer = repeated([12, 1, 1, 1], 6);
  const even = repeated([15], 12);
  const ideal = idealSeconds(uneven);
  const peerOnLonger = await secondsFor(ralphTui, longer);
  return [
    {
      name: `eight uneven tasks on four workers, ideally ${ideal} s`,
      value: (await secondsFor(own, uneven)) / ideal,
      unit: '× ideal',
      target: 1.15,
      baseline: { value: (await secondsFor(ralphTui, uneven)) / ideal, source },
    },
    {
      name: '24 uneven tasks on four workers',
      value: await secondsFor(own, longer),
      unit: 's',
      target: peerOnLonger / 2,
      baseline: { value: peerOnLonger, source },
    },
    {
      name: 'red branches when two clean merges clash',
      value: await isRed(own),
      unit: '',
      target: 0,
      baseline: { value: await isRed(ralphTui), source },
    },
    {
      name: 'twelve 15 s tasks with a 5 s check, on four workers',
      value:
        (await secondsFor(ours(workers, 'sleep 5'), even)) /
        (await secondsFor(ours(1, 'sleep 5'), even)),
      unit: '× one worker',
      target: 1 / 3,
    },
  ];
};
