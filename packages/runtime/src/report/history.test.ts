import { expect, test } from 'vitest';
import { historyOf } from './history.js';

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
