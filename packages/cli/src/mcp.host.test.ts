import { addCodex, trustCodexHooks } from '@advisor-kit/testkit/hosts';
import { eachTurn, mcpStep } from '@advisor-kit/testkit/models';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';

const plan = { plan: 'p' };
const task = { ...plan, task: 'parser' };
const tasks = [{ id: 'parser', title: 'Write the parser' }];

const calls = [
  ['lead_start', { goal: 'Ship the parser' }, 'is leading: Ship the parser'],
  ['lead_pause', {}, 'is paused'],
  ['status', {}, 'paused'],
  ['lead_resume', {}, 'is leading'],
  ['lead_stop', {}, 'is stopped'],
  ['plan_start', { ...plan, text: JSON.stringify({ tasks }) }, 'Write the parser'],
  ['plan_report', { ...task, status: 'BLOCKED: which grammar?' }, 'which grammar?'],
  ['plan_report', { ...task, status: 'BLOCKED: which dialect?' }, 'which dialect?'],
  ['plan_answer', { ...task, answer: 'It is written.', done: true }, '1 of 1'],
  ['plan_status', plan, '1 of 1'],
  ['review_run', { diff: true }, 'Name it better.'],
  ['stop', {}, 'No run or lead was active'],
];

test('a sandboxed Codex worker controls a lead, a plan and a review through tools', async () => {
  const scratch = useScratch();
  const steps = calls.map(([tool, input]) => mcpStep('advisor-kit', tool, input));
  const worker = await useModel(eachTurn(...steps, 'Done.'));
  const advisor = await useModel(() => '[NIT] Name it better.');
  await addCodex(scratch, worker);
  scratch.configure(`model: small\nbaseUrl: ${advisor.baseUrl}\n`);
  await scratch.advisor(['install', 'codex', '--yes']);
  await trustCodexHooks(scratch);
  scratch.write({ 'parser.ts': 'const x = 1;\n' });

  await scratch.run('codex', ['exec', '-s', 'read-only', '-'], { input: 'Use every tool' });

  const results = worker.requests.at(-1).toolResults;
  expect(results).toEqual(calls.map(([, , shown]) => expect.stringContaining(shown)));
  expect(results.join()).not.toContain('"isError":true');
});
