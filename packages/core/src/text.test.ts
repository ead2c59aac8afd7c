import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fenced, formatDuration, keepEnds, oneLine, plainText } from './text.js';
import { formatSpend, priced, unknownUsage } from './usage.js';

test('plain text keeps words, tabs and lines, and drops what a terminal would obey', () => {
  expect(
    plainText('a\x1b[31mb\x1b[201~\tc\r\nd\x1b]52;c;aGk=\x07e\u202e\u200b\u2060\ufefff\x00'),
  ).toBe('ab\tc\ndef');
});

test('no control character survives, however sequences are nested', () => {
  const piece = fc.constantFrom('\x1b', '[', '201~', ']', '\x07', '\x9b', '\r', 'a', '\x7f');
  fc.assert(
    fc.property(fc.string({ unit: piece }), (text) => {
      expect(plainText(text)).toMatch(/^[\n -~]*$/);
    }),
  );
});

test('shortened text fits its limit and splits no character', () => {
  const text = fc.string({ unit: fc.constantFrom('a', '😀', '\n'), maxLength: 300, size: 'max' });
  fc.assert(
    fc.property(text, fc.integer({ min: 1, max: 200 }), (long, limit) => {
      for (const short of [keepEnds(long, limit), oneLine(long, limit)]) {
        expect(short.length).toBeLessThanOrEqual(limit);
        expect(short.isWellFormed()).toBe(true);
      }
    }),
  );
});

test('a long log keeps its verdict', () => {
  expect(keepEnds(`start${'x'.repeat(5000)}FAILED`, 100)).toMatch(/^start.*left out.*FAILED$/s);
});

test('content cannot close its fence', () => {
  expect(fenced('a\n````\nb')).toBe('`````\na\n````\nb\n`````');
});

test('durations read naturally', () => {
  expect([420, 59_960, 3_725_000].map(formatDuration)).toEqual(['0.4 s', '1 min 0 s', '1 h 2 min']);
});

test('an unknown price is never shown as zero', () => {
  const spend = { calls: 3, tokens: 1500, dollars: 0, unpricedCalls: 3 };
  expect(formatSpend(spend)).toBe('3 calls, 1,500 tokens, cost unknown');
  expect(formatSpend({ ...spend, dollars: 2, unpricedCalls: 1 })).toContain(
    '$2.00 + 1 call of unknown cost',
  );
  expect(formatSpend({ ...spend, tokens: 0 })).toBe('3 calls, tokens unknown, cost unknown');
  expect(priced(unknownUsage, { input: 1, output: 1 }).costUsd).toBeNull();
});

test('cached input is priced once, at its own rate', () => {
  const usage = { inputTokens: 3e6, cachedInputTokens: 2e6, outputTokens: 1e6, costUsd: null };
  expect(priced(usage, { input: 2, cachedInput: 0.5, output: 10 }).costUsd).toBe(13);
});
