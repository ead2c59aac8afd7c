import { advisorRules } from '@advisor-kit/core/rules/advisor';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test, vi } from 'vitest';
import { readDaySpend, totalSpend } from '../advisor/budget.js';
import { fakeHost } from '../advisor/fixtures/fake-host.js';
import { createKit } from '../system/kit.js';
import { consult } from './consult.js';

const { backend } = vi.hoisted(() => ({ backend: vi.fn() }));
vi.mock('../advisor/api-backend.js', () => ({ askApi: (_, request) => backend('api', request) }));

const usage = { inputTokens: 5000, cachedInputTokens: 0, outputTokens: 100, costUsd: 0.5 };
const hour = 3_600_000;

/** `failures` holds a failure code, or nothing, for each coming call. */
function setUp(config = '', caller = 'agent') {
  const scratch = useScratch({ 'a.ts': 'first version' });
  scratch.configure(config);
  const world = { time: Date.parse('2030-01-01T10:00:00Z'), calls: [], failures: [], warnings: [] };
  for (const program of ['claude', 'codex']) fakeHost(scratch, program, {});
  backend.mockImplementation(async (via, request) => {
    const number = world.calls.push({ via, ...request });
    const code = world.failures.shift();
    const resetsAt = new Date(world.time + hour).toISOString();
    if (code) return { ok: false, usage, failure: { code, message: code, remedy: '', resetsAt } };
    const session = typeof request.session === 'object' ? request.session : { number };
    return { ok: true, text: `advice ${number}`, usage, session };
  });
  const kit = createKit({
    env: scratch.env,
    cwd: scratch.project,
    caller,
    loadVendor: async (via) => ({
      call: (_, request) => backend(via, request),
      readAccount: async () => ({ payer: 'the test' }),
      listModels: async () => [],
    }),
    now: () => new Date(world.time),
    warn: (text) => world.warnings.push(text),
  });
  const worker = { model: 'claude-opus-5-6', effort: 'medium' };
  const ask = (question, more) => consult(kit, { question, task: 't', worker, ...more });
  return {
    ...world,
    world,
    scratch,
    kit,
    ask,
    sessions: () => world.calls.map((it) => it.session),
  };
}

test('a task resumes one advisor and sends only what changed', async () => {
  const { ask, calls, scratch, sessions } = setUp();
  const same = { objective: 'ship it', constraints: 'no new tables', files: ['a.ts'] };
  await ask('Which index?', { ...same, view: 'a btree', evidence: 'slow', uncertainty: 'size' });
  await ask('Is it done?', { ...same, evidence: 'fast now' });
  scratch.write({ 'a.ts': 'second version' });
  const last = await ask('Why slow again?', { ...same, moment: 'recovery' });

  expect(calls[0].prompt.match(/^[\w .]+(?=:)/gm).join()).toBe(
    'Moment,Objective,Decision needed,Current view,Evidence,Constraints,Uncertainty,File a.ts',
  );
  expect(calls[1].prompt).toBe(
    'Moment: review\n\nDecision needed: Is it done?\n\nEvidence: fast now',
  );
  expect(calls[2].prompt).toContain('second version');
  expect(sessions()).toEqual(['new', { number: 1 }, { number: 1 }]);
  expect(last.task.callsLeft).toEqual({ routine: 0, total: 0 });
  await expect(ask('More?', { moment: 'recovery' })).rejects.toMatchObject({ exitCode: 3 });
});

test('a question with nothing new gets the earlier advice and makes no call', async () => {
  const { ask, calls } = setUp();
  await ask('Which index?');
  expect(await ask('Which index?')).toMatchObject({ advice: 'advice 1', repeated: true });
  expect(calls).toHaveLength(1);
});

test("a task's name is free again after three idle days, and no sooner", async () => {
  const { ask, world, sessions } = setUp();
  await ask('one');
  world.time += 71 * hour;
  await ask('two');
  world.time += 71 * hour;
  await expect(ask('three')).rejects.toMatchObject({ code: 'consult_limit' });
  world.time += hour;
  expect((await ask('three')).task.callsLeft.total).toBe(2);
  expect(sessions()).toEqual(['new', { number: 1 }, 'new']);
});

test("a task keeps the advisor that a flag chose, until the config's choice changes", async () => {
  const { ask, calls, scratch } = setUp('via: codex');
  await ask('one', { choice: { via: 'claude' } });
  await ask('two');
  scratch.configure('model: local\nbaseUrl: http://localhost:1/v1');
  await ask('three', { moment: 'recovery' });
  expect(calls.map(({ via }) => via)).toEqual(['claude', 'claude', 'api']);
});

test('a passing failure is retried once and never replaces the advisor', async () => {
  const { ask, failures, sessions } = setUp();
  await ask('one');
  failures.push('dropped', 'overloaded');
  await expect(ask('two')).rejects.toMatchObject({ code: 'overloaded', exitCode: 1 });
  failures.push('dropped');
  const { task, usage } = await ask('two');
  expect(sessions()).toEqual(['new', ...Array(4).fill({ number: 1 })]);
  expect([task.callsLeft.total, usage.costUsd]).toEqual([1, 1]);
});

test('a lost advisor gets one retry and one replacement, which starts from a summary', async () => {
  const { ask, failures, calls, sessions } = setUp();
  await ask('Which index?', { constraints: 'no new tables', files: ['a.ts'] });
  failures.push('session_lost', 'session_lost');
  await ask('Is it done?');
  expect(sessions()).toEqual(['new', { number: 1 }, { number: 1 }, 'new']);
  expect(calls[3].prompt).toMatch(/no new tables.*a\.ts.*Which index.*advice 1.*Is it done/s);

  failures.push('session_lost', 'session_lost');
  await expect(ask('Now?', { moment: 'recovery' })).rejects.toMatchObject({
    code: 'replacement_limit',
  });
  expect(calls).toHaveLength(6);
});

test('falls back at a usage limit, tells both sides, and returns after the reset', async () => {
  const { ask, failures, calls, warnings, world } = setUp('budget.fallback.calls: 0');
  failures.push('usage_limit');
  await ask('one', { task: 'a' });
  await ask('two', { task: 'b' });
  world.time += hour;
  await ask('three', { task: 'c' });

  expect(calls.map(({ via }) => via)).toEqual(['codex', 'claude', 'claude', 'codex']);
  expect(calls[1]).toMatchObject({ effort: 'high' });
  expect(calls[1].brief).toContain(advisorRules.sameFamily);
  expect(calls[3].brief).not.toContain(advisorRules.sameFamily);
  expect(warnings[0]).toContain('Codex is out of quota');
});

test("a person's questions are not rationed, and leave the worker its calls", async () => {
  const { ask, calls, failures } = setUp('', 'user');
  for (const question of ['1', '2', '3', '4']) await ask(question);
  for (const question of ['5', '6']) {
    failures.push('session_lost', 'session_lost');
    await ask(question);
  }
  const { task } = await ask('7', { task: undefined, continue: true });
  expect(task).toEqual({ id: 't', callsLeft: { routine: 2, total: 3 } });
  expect(calls.at(-1).session).toBeTypeOf('object');
});

test('a usage limit in mid-task spends the replacement on the fallback', async () => {
  const { ask, failures, calls } = setUp();
  await ask('one');
  failures.push('usage_limit');
  await ask('two');
  expect(calls[2]).toMatchObject({ via: 'claude', prompt: expect.stringContaining('advice 1') });
});

test('an explicit advisor never falls back, and is left alone until its reset', async () => {
  const { ask, failures, calls } = setUp('via: codex');
  failures.push('usage_limit');
  for (const question of ['one', 'two']) {
    await expect(ask(question)).rejects.toMatchObject({ code: 'usage_limit' });
  }
  expect(calls).toHaveLength(1);
});

test.each([
  ['budget.day.calls: 2', 'budget_day'],
  ['budget.day.dollars: 1', 'budget_day'],
  ['budget.run.tokens: 10000', 'budget_run'],
])('%s stops the third call', async (config, code) => {
  const { ask, calls } = setUp(config);
  await ask('one');
  await ask('two');
  await expect(ask('three', { moment: 'recovery' })).rejects.toMatchObject({ code, exitCode: 3 });
  expect(calls).toHaveLength(2);
});

test('the daily budget starts anew the next day', async () => {
  const { ask, kit, world } = setUp('budget.day.calls: 1');
  await ask('one');
  world.time += 24 * hour;
  await ask('two');
  expect(totalSpend(await readDaySpend(kit))).toEqual({
    calls: 1,
    tokens: 5100,
    dollars: 0.5,
    unpricedCalls: 0,
  });
});

test('warns once when call after call misses the prompt cache', async () => {
  const { ask, failures, warnings } = setUp('', 'user');
  failures.push(...Array(8).fill('dropped'));
  for (const question of 'abcd') await ask(question).catch(() => {});
  expect(warnings).toEqual([expect.stringContaining('prompt cache')]);
});

test("an expired task does not inherit its run's budget", async () => {
  const { ask, world } = setUp('budget.run.calls: 1');
  await ask('one');
  await expect(ask('two')).rejects.toMatchObject({ code: 'budget_run' });
  world.time += 73 * hour;
  expect(await ask('one')).toMatchObject({ advice: 'advice 2', repeated: false });
});
