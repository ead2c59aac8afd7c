import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { pauseLead, stopLead } from '../lead/lifecycle.js';
import { toHtml } from '../page/report.js';
import { advance } from '../session/advance.js';
import { claimMessage, settleMessage } from '../session/outbox.js';
import { playNight, projectFiles, question, titles } from './fixtures/night.js';
import { gatherReport } from './gather.js';
import { toTerminal } from './text.js';

test("tells a twelve-task night from the engine's own records", async () => {
  const scratch = useScratch(projectFiles);
  const model = await useModel();
  const { kit, id, conversation, pass } = await playNight(scratch, model);
  const report = await gatherReport(kit);

  expect(report.needsYou).toEqual([
    {
      about: 'task 3',
      text: question,
      details: [`Task: ${titles[2]}`],
      command: `advisor lead answer 'YOUR ANSWER' --task 3 --lead ${id}`,
      tasks: ['3'],
    },
  ]);
  expect(report.tasks.map(({ title, state, spans }) => [title, state, spans.length])).toEqual(
    titles.map((title, index) => [title, index === 2 ? 'parked' : 'checked', 1]),
  );
  expect(
    report.tasks.flatMap(({ id, remarks }) => remarks.map((remark) => `${id} ${remark}`)),
  ).toEqual(['5 Called finished too early: the checks failed once.']);
  expect(report.commits?.items.map(({ subject }) => subject)).toEqual(titles.toSpliced(2, 1));
  expect(report.checks.passed).toEqual([{ command: 'sh check.sh', count: 11 }]);
  expect(report.checks.failed.items).toMatchObject([
    { task: '5', output: 'FAIL blank lines: expected 3 rows, got 4' },
  ]);
  expect(report.decisions.items.map(({ task }) => task).join(' ')).toBe(
    '1 2 3 4 5 5 6 7 8 9 10 11 12',
  );
  expect(report.decisions.items[2]).toMatchObject({
    action: 'park',
    reason: 'Only the user knows.',
  });
  expect(report.decisions.items.filter(({ falseClaim }) => falseClaim !== undefined)).toMatchObject(
    [{ task: '5', falseClaim: 'All done, and the tests pass.' }],
  );
  expect(report.waits.map(({ reason }) => reason)).toEqual([
    expect.stringContaining('usage limit'),
    expect.stringContaining('Nothing else can move'),
  ]);
  expect(report.notes).toMatchObject([{ severity: 'concern', state: 'held' }]);
  expect(report.spend.lines).toMatchObject([{ mode: 'lead', model: 'sage' }]);
  expect(report.spend.total).toMatchObject({ calls: model.requests.length, tokens: 13 * 2080 });
  expect(report.spend.total.dollars).toBeCloseTo(13 * 0.012);
  expect(report.caveats).toEqual([]);

  const text = toTerminal(report);
  expect(text).toContain('12 tasks: 11 checked, 1 parked · 13 turns · 11 commits');
  expect(text).toContain('On the way: 1 failed check · 2 waits (1 h 30 min)');
  expect(text.match(/^\w[\w ]*$/gm)).toEqual([
    'Needs you',
    'Tasks',
    'Commits',
    'Checks',
    'Open notes',
    'Decisions',
    'Events',
    'Spend',
  ]);
  expect(toHtml(report).match(/class="bar good"/g)).toHaveLength(11);
  expect((await gatherReport({ ...kit, cwd: scratch.home })).lead?.id).toBe(id);

  await pauseLead(kit, conversation);
  const { needsYou } = await gatherReport(kit);
  expect(needsYou.map(({ about }) => about)).toEqual(['task 3', 'paused']);
  for (const { command = '' } of needsYou) {
    expect(await scratch.run('sh', ['-c', command])).toMatchObject({ exitCode: 0 });
  }
  expect((await gatherReport(kit)).needsYou).toEqual([]);
  const { message } = await advance(kit, conversation, { driver: 'hooks' });
  await claimMessage(kit, conversation, message.id);
  await settleMessage(kit, conversation, message.id, 'delivered');
  pass(60);
  expect((await gatherReport(kit)).needsYou).toMatchObject([{ about: 'silent' }]);

  await stopLead(kit, conversation);
  rmSync(join(kit.home, 'journal'), { recursive: true });
  const late = await gatherReport(kit, { run: id });
  expect(late.tasks.filter(({ state }) => state === 'checked')).toHaveLength(11);
  expect(late.tasks[2].state).toBe('unfinished');
  expect(late.needsYou).toEqual([{ about: 'stopped', text: 'It ended with 1 task to do: 3' }]);
  expect(late.caveats).toEqual([expect.stringContaining('no longer reaches back')]);
}, 300_000);
