import { consultRules } from '@advisor-kit/core/rules/consult';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { refuseConsult } from './task.js';

function granted(moments) {
  const used = [];
  for (const moment of moments) if (!refuseConsult(used, moment)) used.push(moment);
  return used;
}

test('the third call is for recovery, whenever that comes', () => {
  expect(granted(['plan', 'review', 'review', 'recovery', 'recovery'])).toEqual([
    'plan',
    'review',
    'recovery',
  ]);
  expect(granted(['plan', 'recovery', 'review', 'review'])).toEqual(['plan', 'recovery', 'review']);
});

test('no order of moments passes the limits', () => {
  const { routine, extra } = consultRules.calls;
  fc.assert(
    fc.property(fc.array(fc.constantFrom('plan', 'recovery', 'review')), (moments) => {
      const used = granted(moments);
      expect(used.length).toBeLessThanOrEqual(routine + extra);
      expect(used.length).toBeGreaterThanOrEqual(Math.min(routine, moments.length));
      expect(used.filter((moment) => moment !== 'recovery').length).toBeLessThanOrEqual(routine);
    }),
  );
});
