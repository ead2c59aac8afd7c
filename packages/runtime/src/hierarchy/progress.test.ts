import { hierarchyRules } from '@advisor-kit/core/rules/hierarchy';
import { blockedTasks } from '@advisor-kit/core/task-graph';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { stateOf } from './ledger.js';
import {
  advance,
  afterAnswer,
  afterReport,
  maxAgentAnswers,
  mergeTasks,
  nodeOf,
  readStatus,
  startedSince,
} from './progress.js';
import { readPlan } from './read-plan.js';
import { orderWaves } from './waves.js';

const withLists = ({ needs = [], files = [], ...task }) => ({
  title: 'Work',
  ...task,
  needs: [needs].flat(),
  files: [files].flat(),
});
const planOf = (...tasks) => readPlan(JSON.stringify(tasks.map(withLists)), 'The plan');
const wavesOf = (...tasks) => orderWaves(planOf(...tasks)).map((wave) => wave.map(({ id }) => id));

const anyPlan = fc
  .array(
    fc.record({
      needs: fc.array(fc.nat(), { maxLength: 3 }),
      files: fc.subarray(['a', 'b', 'c', 'd', 'e', 'f'], { maxLength: 3 }),
      mechanical: fc.boolean(),
    }),
    { minLength: 1, maxLength: 10 },
  )
  .map((tasks) =>
    tasks.map((task, at) => ({
      ...task,
      id: `t${at}`,
      needs: at === 0 ? [] : task.needs.map((need) => `t${need % at}`),
    })),
  )
  .chain((tasks) => fc.shuffledSubarray(tasks, { minLength: tasks.length }))
  .map((tasks) => planOf(...tasks));

describe('waves', () => {
  test('follow all that a task needs and share no file, in any order', () => {
    fc.assert(
      fc.property(anyPlan, (plan) => {
        const waves = orderWaves(plan);
        const waveOf = (id) => waves.findIndex((wave) => wave.some((task) => task.id === id));
        expect(waves.flat()).toHaveLength(plan.length);
        for (const { id, needs } of plan) {
          for (const need of needs) expect(waveOf(need)).toBeLessThan(waveOf(id));
        }
        for (const wave of waves) {
          const files = wave.flatMap((task) => task.files);
          expect(wave).not.toEqual([]);
          expect(new Set(files).size).toBe(files.length);
        }
      }),
    );
  });

  test('do not put the end of a chain beside its start', () => {
    expect(wavesOf({ id: 'a' }, { id: 'b', needs: 'a' }, { id: 'c', needs: 'b' })).toEqual([
      ['a'],
      ['b'],
      ['c'],
    ]);
  });

  test.each([
    ['src/a.ts', './src//a.ts', 2],
    ['src/a.ts', 'SRC\\A.ts', 2],
    ['src/a.ts', 'lib/../src/a.ts', 2],
    ['src/a.ts', 'src/a.ts:10-20', 2],
    ['src/a.ts (new)', 'src/a.ts', 2],
    ['src/a.ts', 'src/', 2],
    ['src', 'src/deep/a.ts', 2],
    ['src/*.{ts,js}', 'src/a.ts', 2],
    ['*.ts', 'src/a.ts', 2],
    ['src/a.ts', 'src/a.tsx', 1],
    ['app/[id]/a.ts', 'app/[slug]/a.ts', 1],
  ])('%s and %s take %i', (first, second, count) => {
    expect(wavesOf({ id: 'a', files: first }, { id: 'b', files: second })).toHaveLength(count);
  });

  test.each([
    [
      [
        { id: 'x', needs: 'a' },
        { id: 'a', needs: 'b' },
        { id: 'b', needs: 'a' },
      ],
      'cycle: "a" needs "b" needs "a".',
    ],
    [[{ id: 'a', needs: 'a' }], '"a" needs "a"'],
    [[{ id: 'a', needs: 'ghost' }], 'Task "a" needs "ghost"'],
    [[{ id: 'a' }, { id: 'a' }], 'Two tasks have the id "a"'],
  ])('name the fault in %j', (tasks, message) => {
    expect(() => mergeTasks([], planOf(...tasks))).toThrow(message);
  });

  test('hold the longest chain allowed, listed backwards', () => {
    const { tasks: count } = hierarchyRules.limits;
    const chain = Array.from({ length: count }, (_, at) => ({ id: at, needs: at ? [at - 1] : [] }));
    expect(wavesOf(...chain.reverse())).toHaveLength(count);
  });
});

function play(plan) {
  let tasks = advance(mergeTasks([], plan));
  const all = () => tasks.map((task) => ({ ...task, state: stateOf(task) }));
  const get = (id) => all().find((task) => task.id === id);
  const change = (id, how) => {
    const before = tasks;
    tasks = advance(tasks.map((task) => (task.id === id ? how(task) : task)));
    return startedSince(before, tasks);
  };
  return {
    get,
    all,
    inState: (state) => all().filter((task) => task.state === state),
    report: (id, text, fix = false) =>
      change(id, (it) => afterReport(it, readStatus(text), { fix })),
    answer: (id, more = {}) =>
      change(id, (it) => afterAnswer(it, { text: 'Go', byAgent: true, ...more })),
  };
}

describe('a run', () => {
  const move = fc.record({
    pick: fc.nat(),
    status: fc.constantFrom(...Object.keys(hierarchyRules.statuses)),
    fix: fc.boolean(),
    answer: fc.boolean(),
  });
  const rounds = Object.values(hierarchyRules.rounds).reduce((sum, { limit }) => sum + limit, 1);

  test('ends under any statuses and answers, with needs and files respected throughout', () => {
    fc.assert(
      fc.property(anyPlan, fc.infiniteStream(move), (plan, moves) => {
        const run = play(plan);
        let reports = 0;
        while (run.inState('running').length > 0) {
          const running = run.inState('running');
          const files = running.flatMap((task) => task.files);
          expect(new Set(files).size).toBe(files.length);
          expect(
            running.flatMap(({ needs }) => needs).every((id) => run.get(id)?.state === 'done'),
          ).toBe(true);
          expect(++reports).toBeLessThanOrEqual(plan.length * rounds * (1 + maxAgentAnswers));

          const { pick, status, fix, answer } = moves.next().value;
          run.report(running[pick % running.length]?.id, status, fix);
          const open = run.inState('escalated').find((it) => it.answers < maxAgentAnswers);
          if (answer && open) run.answer(open.id);
        }
        const isStuck = (id) =>
          run.get(id)?.state === 'escalated' || run.get(id)?.needs.some(isStuck);
        for (const { id, state } of run.all()) expect(state === 'done').toBe(!isStuck(id));
      }),
    );
  });

  test('upgrades a blocked FAST task, then escalates it and parks only what needs it', () => {
    const run = play(
      planOf(
        { id: 'a', mechanical: true, files: 'x' },
        { id: 'b', needs: 'a' },
        { id: 'c', needs: 'b' },
        { id: 'same-file', files: 'x' },
      ),
    );
    expect(run.get('a')?.tier).toBe('FAST');
    expect(run.report('a', 'BLOCKED: no key')).toEqual(['a']);
    expect(run.get('a')).toMatchObject({
      tier: 'CAPABLE',
      briefing: [expect.stringContaining('no key')],
    });
    expect(run.report('a', 'BLOCKED: still none')).toEqual(['same-file']);
    expect(Object.fromEntries(blockedTasks(run.all().map(nodeOf)))).toEqual({ b: 'a', c: 'a' });

    expect(run.answer('a')).toEqual([]);
    expect(run.report('same-file', 'DONE')).toEqual(['a']);
    expect(run.get('a')?.briefing.join()).toMatch(/no key.*still none.*The user says: Go/);
  });

  test.each([
    ['NEEDS_CONTEXT: which port?', false],
    ['DONE_WITH_CONCERNS: it may race', true],
  ])('sends %s out twice more at its tier', (status, fix) => {
    const run = play(planOf({ id: 'a', mechanical: true }));
    expect([1, 2, 3].map(() => run.report('a', status, fix))).toEqual([['a'], ['a'], []]);
    expect(run.get('a')).toMatchObject({ state: 'escalated', tier: 'FAST' });
  });

  test("caps an agent's answers but not the user's", () => {
    const run = play(planOf({ id: 'a' }));
    const escalate = () => [1, 2].map(() => run.report('a', 'BLOCKED'));
    for (const _ of [1, 2]) {
      escalate();
      run.answer('a');
    }
    escalate();
    expect(() => run.answer('a')).toThrow('already had 2 answers');
    expect(run.answer('a', { byAgent: false })).toEqual(['a']);
  });
});
