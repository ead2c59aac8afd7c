import { expect, test } from 'vitest';
import { codex } from './conversation.js';

test.each([
  ['codex exec --json -', true],
  ['codex --search -c model=x e Fix it', true],
  ['codex fix the exec path', false],
  ['codex -p exec', false],
  ['codex', false],
])('as `ps` shows `%s`, headless is %s', (line, expected) => {
  expect(codex.isHeadless({}, { args: line.split(' ') })).toBe(expected);
});
