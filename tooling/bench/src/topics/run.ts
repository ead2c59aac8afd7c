import { createScratch } from '@advisor-kit/testkit';
import { addShellWorker } from '@advisor-kit/testkit/hosts';
import { startModel } from '@advisor-kit/testkit/models';
import { type Measure, median } from '../figure.js';

/** Of a longer list, only so many tasks are worked on. */
const mostTasks = 40;

/** Worker, check and advisor all answer at once, so the time between two calls is the kit's own. */
async function night(listed: number) {
  const list = Array.from({ length: listed }, (_, at) => `- [ ] Port module ${at + 1}\n`).join('');
  const scratch = createScratch({ 'TASKS.md': list });
  const model = await startModel(() => '{"action": "finished", "reason": "It is ported."}');
  try {
    scratch.configure(`via: api\nmodel: scripted\nbaseUrl: ${model.baseUrl}`);
    addShellWorker(scratch, 'echo ported > "module-$$.js"; echo Done.');
    const args = ['run', '--tasks', 'TASKS.md', '--check', 'true', '--max-turns', `${mostTasks}`];
    const { json } = await scratch.advisorJson(args);
    const commits =
      json.branch && Number(scratch.git('rev-list', '--count', `main..${json.branch}`));
    if (commits !== Math.min(listed, mostTasks))
      throw new Error(`The run ended in ${json.reason ?? json.error?.message}`);
    const verdicts = model.requests.filter(({ userText }) => userText.includes('In hand:'));
    const times = verdicts.map(({ at }) => at);
    const gaps = times.slice(1).map((at, before) => at - (times[before] ?? at));
    const bytes = Math.max(...verdicts.map((request) => request.bytes));
    return { calls: verdicts.length / commits, seconds: median(gaps) / 1000, bytes };
  } finally {
    await model.close();
    scratch.remove();
  }
}

export const measure: Measure = async () => {
  const short = await night(10);
  const long = await night(1000);
  const unit = '× 10 tasks';
  return [
    { name: 'advisor calls for a good task', value: long.calls, unit: '', target: 1 },
    {
      name: "the kit's own time for a task, of 1,000",
      value: long.seconds,
      unit: 's',
      target: 0.5,
    },
    {
      name: 'that time with 1,000 tasks',
      value: long.seconds / short.seconds,
      unit,
      target: 1.25,
    },
    {
      name: 'longest prompt with 1,000 tasks',
      value: long.bytes / short.bytes,
      unit,
      target: 1.5,
    },
  ];
};
