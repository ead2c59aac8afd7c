import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { waitFor } from '@advisor-kit/testkit';
import { expect, test } from 'vitest';
import { advance, hasChanged } from '../session/advance.js';
import { nudge } from '../session/events.js';
import { claimMessage } from '../session/outbox.js';
import { conversation as c, endTurn, hooks, useWorld, verdict } from './fixtures/world.js';
import { answerLead, resumeLead } from './lifecycle.js';

const checklist = (...titles) => titles.map((title) => `- [ ] ${title}\r\n`).join('');
const finished = (task) => verdict('finished', undefined, { task });
const countRun = 'echo run >> ../runs';

async function useList(titles, { said = [], ...request } = {}) {
  const files = { 'TASKS.md': checklist(...titles), ...request?.files };
  const world = await useWorld({ taskFile: 'TASKS.md', ...request, files });
  world.script(...said);
  await nudge(world.kit, c);
  const states = async () =>
    (await world.view()).tasks.map((it) => (it.blocked ? 'blocked' : it.state));
  const runs = () => readFileSync(join(world.scratch.root, 'runs'), 'utf8').split('\n').length - 1;
  return { ...world, states, runs, first: await world.deliver() };
}

test('twelve tasks, with a decision, a false "all done", an outage and a killed driver', async () => {
  const titles = Array.from({ length: 12 }, (_, index) => `Ticket ${index + 1}`);
  const checks = ['if test -e broken; then echo "1 failing"; exit 1; fi'];
  const world = await useList(titles, { checks });
  const { play, scratch, kit, deliver, view, sent, events, calls } = world;
  async function complete(task) {
    scratch.write({ [`ticket-${task}.txt`]: 'done' });
    return play(`Ticket ${task} is done.`, finished(task));
  }

  await complete(1);
  await complete(2);
  const question = 'Bill monthly or yearly?';
  expect(await play(question, verdict('park', question, { task: 3 }))).toContain(
    'Task 4: Ticket 4',
  );
  await complete(4);

  scratch.write({ broken: '' });
  expect(await play('All twelve are done.', verdict('nothing_left'))).toContain(
    'Still open: Task 5',
  );
  expect(await play('All done, and the tests pass.', finished(5))).toContain('1 failing');
  rmSync(join(scratch.project, 'broken'));
  await complete(5);

  await play('Ticket 6 is done.', { usageLimit: { resetsAt: new Date(0) } });
  world.script(finished(6));
  world.passMinutes(31);
  expect(await deliver()).toContain('Task 7: Ticket 7');

  const death = new AbortController();
  world.script(() => death.abort() ?? { hang: true }, finished(7));
  await endTurn({ ...kit, signal: death.signal }, c, world.turn('Ticket 7 is done.'), hooks);
  expect(await deliver()).toContain('Task 8: Ticket 8');
  for (let task = 8; task <= 12; task++) await complete(task);

  const { tasks, hold, startCommit } = await view();
  expect(tasks.filter(({ state, checked }) => state === 'finished' && checked)).toHaveLength(11);
  expect(hold).toMatchObject({ cause: 'parked', reason: expect.stringContaining(question) });
  const handedOut = sent.flatMap((text) => /^Task (\d+):.*\n\nDo this/m.exec(text)?.[1] ?? []);
  expect(handedOut.map(Number)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]);
  expect((await events('hold')).map(({ data }) => data.cause)).toEqual(['advisor_quota', 'parked']);
  expect((await events('check_failed')).map(({ data }) => data.task)).toEqual([5]);
  expect(startCommit).toBe(scratch.git('rev-parse', 'HEAD'));
  expect(readFileSync(join(scratch.project, 'TASKS.md'), 'utf8')).toBe(checklist(...titles));

  const before = calls.length;
  world.passMinutes(300);
  expect(await deliver()).toBeUndefined();
  await answerLead(kit, c, 'Monthly.');
  expect(await deliver()).toMatch(/Task 3: Ticket 3.*own answer: Monthly\./s);
  expect(calls).toHaveLength(before);
  await complete(3);
  expect(await view()).toMatchObject({
    state: 'done',
    reason: expect.stringContaining('12 tasks'),
  });
});

test('tasks that depend on a parked one wait, and a task added to the file wakes the lead', async () => {
  const { play, states, scratch, kit, deliver, calls } = await useList(['A', 'B', 'C']);
  await play('?', verdict('park', 'Which?', { task: 1, blocks: [2] }));
  await play('?', verdict('park', 'Who?', { task: 3 }));
  expect(await states()).toEqual(['parked', 'blocked', 'parked']);
  await expect(answerLead(kit, c, 'This.')).rejects.toMatchObject({ code: 'which_task' });

  const next = await advance(kit, c, hooks);
  scratch.write({ 'TASKS.md': checklist('New', 'A', 'B', 'C') });
  expect(hasChanged(kit, next)).toBe(true);
  expect([await deliver(), calls.length]).toEqual([expect.stringContaining('Task 4: New'), 2]);

  await answerLead(kit, c, 'This.', 1);
  expect(await deliver()).toBeUndefined();
  expect(await play('Done.', finished(4))).toContain('own answer: This.');
  expect(await states()).toEqual(['finished', 'active', 'open', 'parked']);
});

test('a hold that would keep other tasks waiting is asked about once', async () => {
  const { play, states, calls, view } = await useList(['A', 'B']);
  const parks = verdict('park', 'Which price?', { task: 1 });
  expect(await play('Which price?', [verdict('hold'), parks])).toContain('Task 2: B');
  expect(JSON.stringify(calls[1])).toContain('other tasks can move');
  expect(await states()).toEqual(['parked', 'active']);

  expect(await play('Which name?', verdict('hold'))).toBeUndefined();
  expect([calls.length, (await view()).hold.cause]).toEqual([3, 'advisor']);
});

test.each([
  ['is confirmed', verdict('hold')],
  ['gets no valid second verdict', 'Hmm.'],
  ['gets no second reply', { usageLimit: { resetsAt: new Date(0) } }],
])('a hold that %s stands, with its reason', async (_, second) => {
  const { play, calls, view } = await useList(['A', 'B']);
  expect(await play('May I?', [verdict('hold'), second])).toBeUndefined();
  expect((await view()).hold).toEqual({ cause: 'advisor', reason: 'because hold' });
  expect(calls).toHaveLength(2);
});

test('a message counts as sent when the next turn has no readable prompt', async () => {
  const { kit, turn, script, states, view } = await useList(['A', 'B', 'C']);
  script(finished(undefined));
  const { message } = await endTurn(kit, c, turn('Done.'), hooks);
  await claimMessage(kit, c, message.id);
  await endTurn(kit, c, turn('Done.', { startedBy: 'host', prompt: '' }), hooks);
  expect([(await view()).turns, ...(await states())]).toEqual([2, 'finished', 'finished', 'open']);
});

test('a risky task or offer is parked instead of held, until its kind is allowed', async () => {
  const { play, first, states, kit, deliver } = await useList(
    ['Deploy to production', 'Tidy up', 'Docs'],
    { said: ['{"reason": "It deploys.", "risk": "deploy"}'] },
  );
  expect(first).toContain('Task 2: Tidy up');
  expect(await play("Say go and I'll drop the users table.", verdict('trigger', 'go'))).toMatch(
    /Task 2 waits.*Task 3: Docs/s,
  );
  await play('Done.', finished(3));
  expect((await resumeLead(kit, c)).state).toBe('held');

  await resumeLead(kit, c, { allow: ['deploy'] });
  expect(await deliver()).toContain('Task 1: Deploy');
  expect(await states()).toEqual(['active', 'parked', 'finished']);
});

test('a task file that is emptied holds the lead until it is back, and loses nothing', async () => {
  const { play, scratch, view, deliver } = await useList(['A', 'B']);
  scratch.write({ 'TASKS.md': '' });
  await play('Done.', finished(1));
  expect((await view()).hold.cause).toBe('task_file');
  scratch.write({ 'TASKS.md': checklist('A', 'B') });
  expect(await deliver()).toContain('Task 2: B');
});

test('a failing check goes back twice, trimmed and redacted, and then the task is parked', async () => {
  const checks = ['seq 50000; cat key.txt >&2; exit 3'];
  const files = { 'key.txt': `ghp_${'Ab3'.repeat(12)}` };
  const { play, states } = await useList(['A', 'B'], { checks, files });
  for (const _ of [1, 2]) {
    const text = await play('It passes.', finished(1));
    expect(text).toMatch(/exit code 3.*left out.*50000/s);
    expect([text.length < 5000, text.includes('ghp_')]).toEqual([true, false]);
  }
  expect(await play('It passes.')).toContain('Task 2: B');
  expect(await states()).toEqual(['parked', 'active']);
});

test('without a list the goal is checked at the second answer, and a check has a deadline', async () => {
  const config = 'lead: {checkTimeoutSeconds: 1, checkRetries: 0}\nchecks: sleep 600';
  const { play, view } = await useWorld({ config });
  await play('Done.', verdict('nothing_left'));
  await play('Done.');
  expect((await view()).hold).toMatchObject({
    cause: 'check_failed',
    reason: expect.stringContaining('did not end within 1 s'),
  });
});

test('a pass counts for one finish, and for no other', async () => {
  const { play, runs, scratch } = await useList(['A', 'B', 'C'], { checks: [countRun] });
  await play('Done.', finished(1));
  await play('Nothing to change.', finished(2));
  expect(runs()).toBe(2);
  scratch.write({ 'new.txt': '' });
  await play('Done.', finished(3));
  expect(runs()).toBe(3);
});

test.each([
  ['breaks after it was checked', 'test ! -e broken && touch broken', 'leading', 'active'],
  ['gets a report from each run', 'echo x >> report.txt', 'done', 'finished'],
  ['never stands still', 'echo x >> TASKS.md', 'held', 'active'],
])('a tree that %s is checked again', async (_, check, state, task) => {
  const { play, runs, view, states } = await useList(['A'], { checks: [`${countRun}; ${check}`] });
  await play('Done.', finished(1));
  expect([runs(), (await view()).state, ...(await states())]).toEqual([2, state, task]);
});

test('a driver that dies during the checks does not ask the advisor again', async () => {
  const checks = ['test -e ../began || { touch ../began; sleep 600; }'];
  const { kit, turn, script, scratch, deliver, calls, events } = await useList(['A', 'B'], {
    checks,
  });
  const death = new AbortController();
  script(finished(1));
  const dying = endTurn({ ...kit, signal: death.signal }, c, turn('Done.'), hooks);
  await waitFor(() => existsSync(join(scratch.root, 'began')), { intervalMs: 10 });
  death.abort();
  await dying;

  expect(await deliver()).toContain('Task 2: B');
  expect([calls.length, await events('check_failed')]).toEqual([1, []]);
});

test('deleted and newly skipped tests are flagged, committed or not', async () => {
  const two = "test('a', f);\ntest('b', f);\n";
  const files = {
    'a.test.js': two,
    'b c.test.js': `${two}// b\n`,
    'tests/test_c.py': 'def test_c(): pass\n',
    'moved.test.js': 'it("m", f)\n',
  };
  const { play, scratch, view, events } = await useList(['A'], { files });
  scratch.git('rm', '--quiet', 'tests/test_c.py');
  scratch.git('mv', 'moved.test.js', 'here.test.js');
  scratch.git('commit', '--message=Tidy');
  scratch.write({
    'a.test.js': "test('a', f);\n",
    'b c.test.js': two.replace('test', 'test.skip'),
    'new.test.js': 'xit("n", f)',
    'a.js': 'it.skip(1)',
  });
  await play('Done.', finished(1));

  expect((await events('tests_flagged'))[0].data.flags).toEqual([
    'a.test.js lost 1 test',
    'b c.test.js has 1 new skip',
    'tests/test_c.py was deleted',
    'new.test.js has 1 new skip',
  ]);
  expect((await view()).reason).toContain('a.test.js lost 1 test');
});

test("a verdict that uses the file's own number finishes the task in hand", async () => {
  const { play, states, first } = await useList(['2. Parser', '3. Docs']);
  expect(first).toContain('Task 1 (2 in the file): 2. Parser');
  expect(await play('Task 2 is done.', finished(2))).toContain('Task 2 (3 in the file): 3. Docs');
  expect(await states()).toEqual(['finished', 'active']);
});

test('a check of several lines fails at its first failing line', async () => {
  const { play } = await useList(['Parser'], { checks: ['test -e missing\necho fine'] });
  expect(await play('Done.', finished(1))).toContain('failed with exit code 1');
});
