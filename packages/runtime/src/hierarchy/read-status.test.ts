import { hierarchyRules } from '@advisor-kit/core/rules/hierarchy';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readStatus } from './progress.js';

test('the last line decides, whatever a log above it says', () => {
  const status = fc.constantFrom(...Object.keys(hierarchyRules.statuses));
  const dress = fc.constantFrom('%', '**%**', '`%`', 'Status: %', '**Status:** %');
  const log = fc.array(fc.oneof(status, fc.string()));
  const detail = fc.constantFrom('', ': the cache is stale');
  fc.assert(
    fc.property(status, dress, log, detail, (status, dress, log, detail) => {
      const message = ['I ran it:', ...log, dress.replace('%', status) + detail].join('\r\n');
      expect(readStatus(message)).toMatchObject({ status, detail: detail.slice(2) });
    }),
    { seed: 5 },
  );
});

test.each([
  ['Added the parser.\n\n**Status: DONE**\n', 'DONE', '', 'Added the parser.'],
  ['**BLOCKED:** `npm test` fails', 'BLOCKED', '`npm test` fails', ''],
  ['NEEDS_CONTEXT: which?\n- done: the tests', 'NEEDS_CONTEXT', 'which?\n- done: the tests', ''],
  ['Done: the parser.\nBLOCKED: no key', 'BLOCKED', 'no key', 'Done: the parser.'],
  ['BLOCKED at first, but it cleared.\nDONE', 'DONE', '', 'BLOCKED at first, but it cleared.'],
])('reads %j', (message, status, detail, summary) => {
  expect(readStatus(message)).toEqual({ status, detail, summary });
});

test.each([
  '',
  'NOT DONE',
  'Done.',
  'DONE with the parser, but the tests fail.',
  'DONE, but with concerns: flaky',
  'DONE / DONE_WITH_CONCERNS / NEEDS_CONTEXT / BLOCKED',
  'The job printed:\n```\nDONE\n```\nbut wrote no row.',
])('finds no status in %j', (message) => {
  expect(() => readStatus(message)).toThrow('No status');
});

test('does not guess between two', () => {
  expect(() => readStatus('BLOCKED: no key\nDONE: the docs')).toThrow('both BLOCKED and DONE');
});
