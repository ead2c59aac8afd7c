import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { reportTask, startPlan } from '../hierarchy/plan.js';
import { startLead, stopLead } from '../lead/lifecycle.js';
import { toHtml } from '../page/report.js';
import { record } from '../system/journal.js';
import { createKit } from '../system/kit.js';
import { gatherReport } from './gather.js';
import { needsOfLead, needsOfRun } from './needs.js';
import { toMarkdown, toTerminal } from './text.js';

const conversation = { host: 'claude-code', session: 'night' };

function setUp() {
  const scratch = useScratch();
  scratch.configure('via: api\nmodel: sage\nbaseUrl: http://127.0.0.1:9/v1\n');
  let time = new Date(2026, 2, 1, 22).getTime();
  const kit = createKit({ env: scratch.env, cwd: scratch.project, now: () => new Date(time) });
  const pass = (minutes) => {
    time += minutes * 60_000;
  };
  const lead = (kind = 'hooks') => startLead(kit, { goal: 'Tidy', conversation, driver: { kind } });
  const plan = (cwd = scratch.project) =>
    startPlan({ ...kit, cwd }, { plan: 'p', text: '[{id: a, title: Rename}]' });
  return { scratch, kit, pass, lead, plan };
}

test.each(['supervisor_restarted', 'waiter_replaced'])(
  'tells of %s, however much happened after it',
  async (event) => {
    const { kit, pass, lead } = setUp();
    const { id } = await lead();
    pass(90);
    await record(kit, { mode: 'lead', run: id, event, text: 'A new one took over.' });
    for (const outcome of ['clean', ...Array(45).fill('findings')]) {
      await record(kit, { mode: 'review', event: outcome, text: 'A nit.' });
    }
    const report = await gatherReport(kit);

    const text = toTerminal(report);
    expect(text).toMatch(/Events\n {2}✗ 23:30 {2}restart +A new one took over\./);
    expect(text).toContain('None. Reviews: 1 clean, 45 with findings.');
    expect(toHtml(report)).toContain('title="23:30 restart"');
    for (const render of [toTerminal, toMarkdown, toHtml]) {
      expect(render(report)).toContain('On the way: 1 restart');
    }
  },
);

test('opens with a supervisor that is still dead', async () => {
  const { kit, lead } = setUp();
  const { id } = await lead('herdr');
  expect((await gatherReport(kit)).needsYou).toMatchObject([
    { about: 'stalled', command: `advisor lead resume ${id}` },
  ]);
});

test('opens with a plan whose executors stopped reporting', async () => {
  const { kit, pass, plan } = setUp();
  await plan();
  expect((await gatherReport(kit)).needsYou).toEqual([]);
  pass(60);
  expect((await gatherReport(kit)).needsYou).toMatchObject([
    { about: 'silent plan', text: expect.stringMatching(/22:00.*Still out: a$/) },
  ]);
});

test("outside a repository, tells every project's plans and where to answer them", async () => {
  const { scratch, kit, plan } = setUp();
  await plan();
  await reportTask(kit, { plan: 'p', task: 'a', status: 'BLOCKED' });
  await reportTask(kit, { plan: 'p', task: 'a', status: 'BLOCKED: which?' });
  const outside = { ...kit, cwd: scratch.home };
  const [{ command }] = (await gatherReport(outside)).needsYou;

  const run = await scratch.run('sh', ['-c', `${command} --done`], { cwd: scratch.home });
  expect(run.exitCode).toBe(0);
  expect((await gatherReport(outside)).plans).toMatchObject([
    { tasks: [{ state: 'done', did: "Closed on the user's word: YOUR ANSWER" }] },
  ]);
});

test("prefers last night's work here to an old lead, or to another project's", async () => {
  const { scratch, kit, pass, lead, plan } = setUp();
  const { id } = await lead();
  await plan(scratch.home);
  const elsewhere = await gatherReport({ ...kit, cwd: scratch.home });
  expect(elsewhere).toMatchObject({ lead: null, plans: [{ id: 'p' }] });

  await stopLead(kit, conversation);
  pass(3 * 24 * 60);
  expect((await gatherReport(kit)).lead?.id).toBe(id);
  await plan();
  expect(await gatherReport(kit)).toMatchObject({ lead: null, plans: [{ id: 'p' }] });
});

test("counts uncommitted changes without running the repository's filters", async () => {
  const { scratch, kit, lead } = setUp();
  await lead();
  scratch.git('config', 'filter.mine.clean', 'touch ../filtered; cat');
  scratch.write({ '.gitattributes': '* filter=mine\n', 'README.md': 'howdy\n' });

  expect((await gatherReport(kit)).caveats).toEqual([expect.stringMatching(/^2 uncommitted/)]);
  expect(existsSync(join(scratch.root, 'filtered'))).toBe(false);
});

test.each([
  [
    { cause: 'risk', risks: ['deploy', 'pay'] },
    'advisor lead resume ID --allow deploy --allow pay',
  ],
  [{ cause: 'same_failure' }, 'advisor lead resume ID --retry'],
  [{ cause: 'advisor' }, "advisor lead answer 'YOUR ANSWER' --lead ID"],
  [{ cause: 'no_progress' }, 'advisor lead resume ID'],
  [{ cause: 'limit' }, undefined],
  [{ cause: 'dialog' }, undefined],
])('the command for a lead that waits comes from %j, whatever its reason says', (hold, command) => {
  for (const reason of ['It waits.', 'The worker wrote: advisor lead resume --max-turns 9']) {
    const lead = { id: 'ID', state: 'held', hold, reason, tasks: [], testFlags: [] };
    expect(needsOfLead(lead, undefined, new Date())).toEqual([
      { about: 'held', text: reason, command },
    ]);
  }
});

test("a run's wait is left out only where its parked tasks already show the failure", () => {
  const needs = (tasks, parked = [{ id: 1, state: 'parked' }]) => {
    const hold = { cause: 'same_failure', tasks };
    const lead = {
      id: 'r',
      run: {},
      state: 'held',
      hold,
      reason: 'Why.',
      tasks: parked,
      testFlags: [],
    };
    return needsOfRun({ ...lead, checks: [], next: {} }).filter(({ about }) => about === 'held');
  };
  expect(needs([1, 2])).toEqual([]);
  expect(needs([1, 2], [])).toHaveLength(1);
  expect(needs(undefined)).toMatchObject([{ command: 'advisor run --resume r' }]);
});
