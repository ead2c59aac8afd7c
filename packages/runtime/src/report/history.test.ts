import { expect, test } from 'vitest';
import { historyOf, tasksOf } from './history.js';

test("a run's watch notes and blocked commands go to the task that was active", () => {
  const at = '2026-03-01T22:00:00.000Z';
  const entry = (mode, event, text, data) => ({ at, mode, event, text, data, task: data?.task });
  const data = { id: 'g1', command: 'tidy', reason: 'It would lose notes.' };
  const blocked = entry('guard', 'hold', 'Any wording.', data);
  const entries = [
    entry('lead', 'task_active', '', { task: 1 }),
    entry('watch', 'note', 'You are in a loop.'),
    entry('lead', 'task_active', '', { task: 2 }),
    entry('watch', 'no_note', 'No reason to interrupt.'),
    blocked,
    blocked,
  ];
  const lead = { run: {}, tasks: [1, 2].map((id) => ({ id, title: 'Tidy', state: 'parked' })) };

  expect(tasksOf(lead, entries, at, new Map()).map(({ work }) => work)).toMatchObject([
    { watch: ['You are in a loop.'], holds: [] },
    { watch: [], holds: [{ id: 'g1', command: 'tidy', reason: 'It would lose notes.' }] },
  ]);
});

test('a restart says since when nothing had been recorded, unless that was moments ago', () => {
  const entry = (time, event) => ({
    at: `2026-03-01T${time}Z`,
    mode: 'lead',
    run: 'lead-1',
    event,
  });
  const entries = [
    entry('22:00:00', 'turn'),
    entry('23:00:00', 'supervisor_restarted'),
    entry('23:00:05', 'waiter_replaced'),
  ];

  expect(historyOf(entries, false).events.items.map((it) => it.silentSince)).toEqual([
    '2026-03-01T22:00:00Z',
    undefined,
  ]);
});
