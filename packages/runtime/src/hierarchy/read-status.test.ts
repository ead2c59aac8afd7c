import { hierarchyRules } from '@advisor-kit/core/rules/hierarchy';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readStatus } from './progress.js';

test('reads every status however it is spelled, dressed and introduced', () => {
  const spelling = fc.constantFrom(
    (word) => word,
    (word) => word.toLowerCase(),
    (word) => word.replaceAll('_', ' '),
    (word) => word.replaceAll('_', '\\_'),
    (word) => word.toLowerCase().replaceAll('_', '-'),
    (word) => word[0] + word.slice(1).toLowerCase().replaceAll('_', ' '),
  );
  const dress = fc.constantFrom(
    '%',
    '**%**',
    '`%`',
    '__%__',
    '## %',
    '- %',
    '✅ %',
    '[%]',
    'Status: %',
    '**Status:** %',
    'Final status — **%**',
    '### Status\n\n%',
  );
  const intro = fc.constantFrom(
    '',
    'I renamed the flag.\n\n',
    'I was blocked at first, and that is done with.\r\n',
    'The tests pass. ',
    '```\nDONE\nBLOCKED: port\n```\n',
  );
  const detail = fc.constantFrom(
    '',
    ': the cache is stale',
    ' — the cache is stale',
    '\n\nthe cache is stale',
  );
  const status = fc.constantFrom(...Object.keys(hierarchyRules.statuses));
  fc.assert(
    fc.property(status, spelling, dress, intro, detail, (status, spell, dress, intro, detail) => {
      expect(readStatus(intro + dress.replace('%', spell(status)) + detail)).toMatchObject({
        status,
        detail: detail && 'the cache is stale',
      });
    }),
    { numRuns: 1000 },
  );
});

test.each([
  ['Added the parser.\n\n**Status: DONE**', 'DONE', '', 'Added the parser.'],
  ['**BLOCKED:** `npm test` fails', 'BLOCKED', '`npm test` fails', ''],
  ['BLOCKED by a missing key', 'BLOCKED', 'by a missing key', ''],
  ['Done, with concerns: slow', 'DONE_WITH_CONCERNS', 'slow', ''],
  [
    'NEEDS_CONTEXT: which one?\n- done: the tests',
    'NEEDS_CONTEXT',
    'which one?\n- done: the tests',
    '',
  ],
  ['Done: the parser.\nBLOCKED: no key', 'BLOCKED', 'no key', 'Done: the parser.'],
  ['BLOCKED at first, but it cleared.\nDONE', 'DONE', '', 'BLOCKED at first, but it cleared.'],
  ['```\nDONE\n```', 'DONE', '', ''],
])('reads %j', (message, status, detail, summary) => {
  expect(readStatus(message)).toEqual({ status, detail, summary });
});

test.each([
  '',
  'I am not done.',
  'NOT DONE',
  'Status: not done',
  'Done with the parser, but the tests fail.',
  'Done? Not yet.',
  'Report: DONE / DONE_WITH_CONCERNS / NEEDS_CONTEXT / BLOCKED',
  'abandoned',
])('finds no status in %j', (message) => {
  expect(() => readStatus(message)).toThrow('No status');
});

test.each([
  ['I ran the job (status: done) but its output is wrong.\n\nBLOCKED: wrong output', 'BLOCKED'],
  ['BLOCKED: cannot finish. Job status: done', 'BLOCKED'],
  ['Status: BLOCKED\n\nThe migration status: done', 'BLOCKED'],
  ['Added the `status: blocked` state.\n\nDONE', 'DONE'],
  ['DONE: rows now get status: blocked', 'DONE'],
  ['The tests pass, so my status is DONE.', 'DONE'],
  ['{"summary": "Wrote it", "status": "done"}', 'DONE'],
  ['It answers:\n{"status": "done"}\nBLOCKED: no row is written', 'BLOCKED'],
  ['DONE, but with concerns: flaky', 'DONE_WITH_CONCERNS'],
  ['Needs more context: which database?', 'NEEDS_CONTEXT'],
])("finds the executor's own status in %j", (message, status) => {
  expect(readStatus(message).status).toBe(status);
});

test('does not guess between two', () => {
  expect(() => readStatus('Result: done\n\nBLOCKED: no key')).toThrow('both DONE and BLOCKED');
  expect(() => readStatus('BLOCKED: no key\nDONE: the docs')).toThrow('both BLOCKED and DONE');
});
