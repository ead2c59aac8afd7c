import fc from 'fast-check';
import { expect, test } from 'vitest';
import { blockedTasks, inDependencyOrder, readyTasks, statusAfter } from './task-graph.js';

const task = (id, status = 'open', ...needs) => ({ id, status, needs });
const statuses = ['open', 'active', 'parked', 'done', 'dropped'];

/** Each task needs only tasks with lower ids, and the list is shuffled. */
const graphs = fc
  .array(fc.tuple(fc.constantFrom(...statuses), fc.array(fc.nat(), { maxLength: 3 })))
  .map((rows) =>
    rows.map(([status, picks], id) => task(id, status, ...(id ? picks.map((n) => n % id) : []))),
  )
  .chain((tasks) => fc.shuffledSubarray(tasks, { minLength: tasks.length }));

test.each([
  ['duplicate_task', 'Two tasks have the id "a".', [task('a'), task('a')]],
  ['unknown_dependency', 'Task "a" needs "z", which is not in the list.', [task('a', 'open', 'z')]],
  ['dependency_cycle', 'These tasks form a cycle: "a" needs "a".', [task('a', 'open', 'a')]],
  [
    'dependency_cycle',
    'These tasks form a cycle: "b" needs "c" needs "b".',
    [task('a', 'open', 'b'), task('b', 'open', 'c'), task('c', 'open', 'b')],
  ],
])('refuses a list with %s: %s', (code, message, tasks) => {
  expect(() => inDependencyOrder(tasks)).toThrow(expect.objectContaining({ code, message }));
});

test('every task comes once, after all that it needs', () => {
  fc.assert(
    fc.property(graphs, (tasks) => {
      const order = inDependencyOrder(tasks).map(({ id }) => id);
      expect(order.toSorted()).toEqual(tasks.map(({ id }) => id).sort());
      for (const { id, needs } of tasks) {
        for (const need of needs) expect(order.indexOf(need)).toBeLessThan(order.indexOf(id));
      }
    }),
    { seed: 1 },
  );
});

test('working off the ready tasks leaves exactly the blocked ones', () => {
  fc.assert(
    fc.property(graphs, (start) => {
      let tasks = start;
      const finish = (isDone) => {
        tasks = tasks.map((it) => (isDone(it) ? { ...it, status: 'done' } : it));
      };
      finish(({ status }) => status === 'active');
      while (readyTasks(tasks).length > 0) finish(({ id }) => readyTasks(tasks).includes(id));
      const left = tasks.filter(({ status }) => status === 'open').map(({ id }) => id);
      expect([...blockedTasks(start).keys()].sort()).toEqual(left.sort());
    }),
    { seed: 2 },
  );
});

test('tasks are ready beside active ones, and a blocked one names its cause', () => {
  const tasks = [
    task('a', 'active'),
    task('b', 'active'),
    task('c', 'open', 'a'),
    task('d', 'parked', 'f'),
    task('e', 'open', 'd'),
    task('f', 'open', 'e'),
    task('g', 'dropped', 'd'),
    task('h', 'open', 'g'),
  ];
  expect(readyTasks(tasks)).toEqual(['h']);
  expect(Object.fromEntries(blockedTasks(tasks))).toEqual({ e: 'd', f: 'd' });
});

test('only a parked task is answered or retried, and work under way is not dropped', () => {
  expect(statusAfter(task('a', 'parked'), 'answer')).toBe('open');
  expect(statusAfter(task('a', 'parked'), 'retry')).toBe('open');
  expect(statusAfter(task('a', 'open'), 'drop')).toBe('dropped');
  expect(() => statusAfter(task('a', 'done'), 'retry')).toThrow('is done, so you cannot retry it');
  expect(() => statusAfter(task('a', 'active'), 'drop')).toThrow('is active');
});

test('a chain of 1,000 tasks is read a few times, not once for each task', () => {
  let reads = 0;
  const chain = Array.from({ length: 1000 }, (_, id) => ({
    id,
    status: id === 999 ? 'parked' : 'open',
    get needs() {
      reads += 1;
      return id === 999 ? [] : [id + 1];
    },
  }));
  expect(inDependencyOrder(chain)[0].id).toBe(999);
  expect(readyTasks(chain)).toEqual([]);
  expect(blockedTasks(chain).size).toBe(999);
  expect(reads).toBeLessThanOrEqual(4000);
});
