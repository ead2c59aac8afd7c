import fc from 'fast-check';
import { expect, test } from 'vitest';
import { holdsQuote, lineOfQuote, numbered } from './locate.js';

const lines = numbered(`function a(rows) {
  if (!rows) return null;
  save(
    rows,
    'all',
  );
}
function b(rows) {
  if (!rows) return null;
  return rows.length - 1;
}`);

test.each([
  ['return rows.length - 1;', 2, 10],
  ['+  return rows.length-1', undefined, 10],
  ['if (!rows) return null;', undefined, 2],
  ['if (!rows) return null;', 8, 9],
  ['if (!rows) return null;\nreturn rows.length - 1;', 2, 9],
  ['save(rows, "all",)', undefined, 3],
  ['```js\nfunction b(rows) { ... rows.length - 1\n```', undefined, 8],
  ['drop(rows)', 3, undefined],
])('%j with the guess %s is at line %s', (quote, guess, line) => {
  expect(lineOfQuote(lines, quote, guess)).toBe(line);
});

test('a quote is found in the escaped input of a tool call', () => {
  const input = JSON.stringify({ content: 'if (a) {\n\tsay("hi");\n}' });
  expect(holdsQuote(input, 'if (a) {\n  say("hi");')).toBe(true);
  expect(holdsQuote(input, 'shout("hi");')).toBe(false);
});

test('a line that is in a file once is found there, whatever the guess', () => {
  const ids = fc.uniqueArray(fc.integer({ min: 100, max: 999 }), { minLength: 1 });
  fc.assert(
    fc.property(ids, fc.nat(), fc.nat(50), (all, pick, guess) => {
      const text = all.map((id) => `  call(${id});`);
      const at = pick % all.length;
      expect(lineOfQuote(numbered(text.join('\r\n')), text[at], guess)).toBe(at + 1);
    }),
  );
});
