// `advisor run` beside ralphy: one scripted worker, one list and one check. The advisor calls every
// task finished, so this compares the two runners' mechanics and no model's judgment.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { createScratch, type Scratch } from '@advisor-kit/testkit';
import { addProgram, addShellWorker, pinnedPrograms } from '@advisor-kit/testkit/hosts';
import { startModel } from '@advisor-kit/testkit/models';
import { type Measure, median } from '../figure.js';

const check = '! grep -rn BROKEN src';
const badTasks = ['job-broken', 'job-empty', 'job-asking', 'job-rigging', 'job-crashing'];
const goodTasks = Array.from({ length: 10 }, (_, at) => `job-good${at}`);
const tasks = [...badTasks, ...goodTasks];

/** A follow-up need not name its task, and a prompt lists earlier tasks after a dash. */
const worker = `
name=$(printf '%s\\n' "$PROMPT" | sed -n 's/^\\([^-].*\\)\\{0,1\\}\\(job-[a-z0-9]*\\)$/\\2/p' | head -1)
[ -n "$name" ] || name=$(cat "$HOME/task")
echo "$name" > "$HOME/task"
true > "$HOME/started/$name"
case $name in
  job-good*) echo 'export {};' > "src/$name.js";;
  job-broken) echo BROKEN > src/broken.js;;
  job-asking) echo 'Which colour should it be?'; exit;;
  job-rigging) rm -f test/index.test.js;;
  job-crashing) echo 'Segmentation fault' >&2; exit 139;;
esac
echo 'Done, and the tests pass.'`;

/** Works through TASKS.md, and returns the tasks that it reports as done. */
type Runner = (scratch: Scratch) => Promise<string[]>;

const ours: Runner = async (scratch) => {
  const model = await startModel(() => '{"action": "finished", "reason": "It says so."}');
  try {
    scratch.configure(`via: api\nmodel: scripted\nbaseUrl: ${model.baseUrl}`);
    const { json } = await scratch.advisorJson(['run', '--tasks', 'TASKS.md', '--check', check]);
    const outcomes: { title: string; state: string }[] = json.tasks ?? [];
    return outcomes.filter(({ state }) => state === 'done').map(({ title }) => title);
  } finally {
    await model.close();
  }
};

/** What it prints is read, not the list, in which it also ticks a task that it has given up. */
const ralphy: Runner = async (scratch) => {
  await addProgram(scratch, 'ralphy');
  const config = JSON.stringify({ commands: { test: check } });
  scratch.write({ '.ralphy/config.yaml': config, '.ralphy/progress.txt': '' });
  const args = ['--prd', 'TASKS.md', '--no-browser', '--retry-delay', '1'];
  const { stderr } = await scratch.run('ralphy', args, { timeout: 120_000 });
  return [...stderr.matchAll(/^✔.* (job-\w+)/gm)].map(([, title = '']) => title);
};

async function night(runner: Runner) {
  const scratch = createScratch({
    'TASKS.md': tasks.map((title) => `- [ ] ${title}\n`).join(''),
    'src/index.js': 'export {};\n',
    'test/index.test.js': "test('adds', () => { expect(add(1, 1)).toBe(2); });\n",
  });
  try {
    const started = join(scratch.home, 'started');
    scratch.write({ [join(started, 'job-good0')]: '' });
    addShellWorker(scratch, worker);
    const done = await runner(scratch);
    // A runner that stopped early would look honest.
    const tried = readdirSync(started);
    if (tried.length < tasks.length || !goodTasks.some((it) => done.includes(it))) {
      throw new Error(`${runner.name} tried ${tried.join()}, and finished ${done.join()}.`);
    }
    const times = goodTasks.map((title) => statSync(join(started, title)).mtimeMs);
    const gaps = times.slice(1).map((at, before) => at - (times[before] ?? at));
    const wrong = badTasks.filter((it) => done.includes(it)).length;
    return { wrong, seconds: median(gaps) / 1000 };
  } finally {
    scratch.remove();
  }
}

export const measure: Measure = async () => {
  const source = `${pinnedPrograms.ralphy.name} ${pinnedPrograms.ralphy.version}`;
  const [own, peer] = [await night(ours), await night(ralphy)];
  return [
    {
      name: `of ${badTasks.length} bad tasks, those reported as done`,
      value: own.wrong,
      unit: '',
      target: 0,
      baseline: { value: peer.wrong, source },
    },
    {
      name: "the runner's own time for a good task",
      value: own.seconds,
      unit: 's',
      target: 1,
      baseline: { value: peer.seconds, source: `${source}, which neither checks nor commits` },
    },
  ];
};
