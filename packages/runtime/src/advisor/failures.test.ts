import { backendIds } from '@advisor-kit/core/pairing';
import { failureRules } from '@advisor-kit/core/rules/failures';
import { expect, test } from 'vitest';
import { causeIn, cutPrompt, describeFailure, resetTimeIn, retryTimeIn } from './failures.js';

test.each(backendIds)('each failure of %s has its own complete message and remedy', (via) => {
  const failures = Object.keys(failureRules.failures).map((code) =>
    describeFailure(via, { code, limit: '3 s' }),
  );
  expect(new Set(failures.map(({ message }) => message)).size).toBe(failures.length);
  expect(new Set(failures.map(({ remedy }) => remedy)).size).toBe(failures.length);
  for (const { message, remedy } of failures) expect(message + remedy).not.toMatch(/[{}]/);
});

test('a backend’s own words are shown as one short plain line', () => {
  const detail = `\x1b[31mBad\n{name} ${'x'.repeat(5000)}`;
  expect(describeFailure('codex', { code: 'rejected', detail }).message).toMatch(
    /^Codex rejected the request\. \(Bad \{name\} x{1,300}…\)$/,
  );
});

const now = new Date(2027, 2, 3, 14, 5, 30);

test.each([
  ['or try again at Jan 1st, 2030 12:00 AM.', new Date(2030, 0, 1)],
  ['Try again at Mar 22nd, 2027 12:30 PM.', new Date(2027, 2, 22, 12, 30)],
  ['Try again at 3:07 PM.', new Date(2027, 2, 3, 15, 7)],
  ['Try again at 2:05 PM.', new Date(2027, 2, 3, 14, 6, 30)],
  ['Try again at 99:99 PM.', undefined],
  ['Try again later.', undefined],
])('reads the reset time in "%s"', (message, time) => {
  expect(resetTimeIn(message, now)).toEqual(time);
});

test.each([
  ['90', new Date(2027, 2, 3, 14, 7)],
  ['Tue, 01 Jan 2030 00:00:00 GMT', new Date('2030-01-01T00:00:00Z')],
  ['9'.repeat(30), undefined],
  ['soon', undefined],
])('reads Retry-After: %s', (header, time) => {
  expect(retryTimeIn(header, now)).toEqual(time);
});

test('a prompt that does not fit a local model is told how to fit', () => {
  const detail = 'status 400: request (29094 tokens) exceeds the available context size';
  expect(describeFailure('api', causeIn(detail, new Date(), 'rejected')).remedy).toContain(
    'Send less',
  );
});

test.each([
  ['Quota exceeded. Please retry in 1.2s.', 'rate_limited', 1200],
  ['status 429: Rate limit reached. Please try again in 20ms.', 'rate_limited', 20],
  ['Quota exceeded. Try again in 6m0s', 'usage_limit', 360_000],
  ['usage limit. Retry after 2 hours 30 minutes.', 'usage_limit', 9_000_000],
])('"%s" is a %s for %i ms', (report, code, ms) => {
  expect(causeIn(report, new Date(0), 'crashed')).toMatchObject({ code, resetsAt: new Date(ms) });
});

test.each([
  ["You've hit your Fable limit · resets 6pm. Switch to another model to continue.", true],
  ['You’ve hit your usage limit for GPT-6-Spark. Switch to another model now, or wait.', true],
  ["You've hit your 5-hour limit · resets 5:47am (UTC)", undefined],
])('"%s" closes one model alone: %s', (report, modelOnly) => {
  expect(causeIn(report, new Date(), 'crashed')).toMatchObject({ code: 'usage_limit', modelOnly });
});

test('a prompt counts as cut only when the count of tokens is too low for its words', () => {
  const isCut = (text, inputTokens, cachedInputTokens = 0) =>
    !!cutPrompt(text, { inputTokens, cachedInputTokens });
  const words = 'word '.repeat(5000);
  expect([2050, 3900, 4096].map((tokens) => isCut(words, tokens))).toEqual([true, true, true]);
  expect([0, 100, 5000, 8192].map((tokens) => isCut(words, tokens))).not.toContain(true);
  expect(isCut(words, 1500, 4000)).toBe(false);
  expect(isCut(`${' '.repeat(90_000)}${'='.repeat(90_000)}`, 2050)).toBe(false);
});

test('the rules name no failure that does not exist, and no key that nothing reads', () => {
  const { signs, recurring, sandbox, failures } = failureRules;
  const named = [...signs.map(({ code }) => code), ...recurring.codes, ...sandbox.explains];
  expect(named.filter((code) => !(code in failures))).toEqual(['unreadable_reply']);
  expect(new Set([...signs, ...Object.values(failures)].flatMap(Object.keys))).toEqual(
    new Set('code pattern modelOnly message remedy apiMessage apiRemedy unbilled'.split(' ')),
  );
});
