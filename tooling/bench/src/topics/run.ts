import { createScratch } from '@advisor-kit/testkit';
import { addShellWorker } from '@advisor-kit/testkit/hosts';
import { startModel } from '@advisor-kit/testkit/models';
import { type Measure, median } from '../figure.js';

/** Worker, check and advisor all answer at once, so the time between two calls is the kit's own. */
async function night(tasks: number) {
  const list = Array.from({ length: tasks }, (_, at) => `- [ ] Port module ${at + 1}\n`).join('');
  const scratch = createScratch({ 'TASKS.md': list });
  const model = await startModel(() => '{"action": "finished", "reason": "It is ported."}');
  try {
    scratch.configure(`via: api\nmodel: scripted\nbaseUrl: ${model.baseUrl}`);
    addShellWorker(scratch, 'echo ported > "module-$$.js"; echo Done.');
    const args = ['run', '--tasks', 'TASKS.md', '--check', 'true'];
    const { json, exitCode } = await scratch.advisorJson(args);
    const commits =
      exitCode === 0 && Number(scratch.git('rev-list', '--count', `main..${json.branch}`));
    if (commits !== tasks)
      throw new Error(`The run ended in ${json.reason ?? json.error?.message}`);
    const times = model.requests.map(({ at }) => at);
    const gaps = times.slice(1).map((at, before) => at - (times[before] ?? at));
    const bytes = model.requests.map((request) => request.bytes);
    return { calls: times.length / tasks, seconds: median(gaps) / 1000, bytes };
  } finally {
    await model.close();
    scratch.remove();
  }
}

export const measure: Measure = async () => {
  const short = await night(10);
  const long = await night(100);
  return [
    { name: 'run: advisor calls for a good task', value: long.calls, unit: 'calls', target: 1 },
    {
      name: "run: the kit's own time for a task, of 100",
      value: long.seconds,
      unit: 's',
      target: 1,
    },
    {
      name: 'run: that time with 100 tasks',
      value: long.seconds / short.seconds,
      unit: '× 10 tasks',
      target: 1.5,
    },
    {
      name: 'run: longest prompt with 100 tasks',
      value: Math.max(...long.bytes) / Math.max(...short.bytes),
      unit: '× 10 tasks',
      target: 1.5,
    },
  ];
};
