// Captures of Hermes 0.19's classic command line.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { draftIs, echoes, exchangesIn, lastReplyIn, readScreen } from './screen.js';

const capture = (name) =>
  readFileSync(new URL(`fixtures/screens/hermes/${name}.ansi`, import.meta.url), 'utf8');
const read = (name) => readScreen('hermes', capture(name));
const pasted = `[advisor] first row\n${Array.from({ length: 12 }, (_, at) => `row ${at} of it`).join('\n')}`;

test.each([
  ['empty-100', 'idle', ''],
  ['draft-100', 'idle', 'my draft'],
  ['finished-100', 'idle', ''],
  ['sent-pasted-100', 'idle', ''],
  ['working-100', 'working', ''],
  ['working-draft-100', 'working', 'abc'],
  ['after-tool-100', 'idle', ''],
  ['interrupted-100', 'interrupted', ''],
  ['approval-100', 'dialog', ''],
  ['after-approval-100', 'interrupted', ''],
  ['clarify-100', 'dialog', ''],
  ['error-100', 'error', ''],
  ['quota-100', 'usage_limit', ''],
  ['slash-100', 'idle', ''],
  ['finished-50', 'idle', ''],
  ['working-50', 'working', ''],
])('%s is %s', async (name, state, draft) => {
  const ready = draft === '' && ['idle', 'interrupted'].includes(state);
  expect(await read(name)).toMatchObject({ state, draft, ready, suggestion: null });
});

test('a draft is known by its lines or by its chip', async () => {
  const lines = `line one\nline two\nline three ${'wrap me '.repeat(20)}`;
  expect(draftIs('hermes', (await read('draft-multiline-100')).draft, lines)).toBe(true);
  const { draft } = await read('pasted-100');
  expect([pasted, `${pasted}\nmore`].map((it) => draftIs('hermes', draft, it))).toEqual([
    true,
    false,
  ]);
});

test('a long prompt is known by the lines that are shown of it', async () => {
  const last = exchangesIn('hermes', (await read('sent-pasted-100')).history).at(-1);
  const texts = [pasted, `${pasted} too`, `Another ${pasted}`];
  expect(texts.map((text) => echoes(last, text))).toEqual([true, false, false]);
});

test.each(['after-tool-100', 'finished-50'])(
  'a reply cannot pass for a prompt: %s',
  async (name) => {
    const { history } = await read(name);
    expect(exchangesIn('hermes', history).at(-1).prompt[0]).toMatch(/^tool/);
    expect(lastReplyIn('hermes', history)).toMatch(/^Listed\.\n.*\n● fake prompt\n❯ x\n.*word$/s);
  },
);

test("Hermes's own row inside the first prompt is no part of it", async () => {
  const { history } = await read('finished-100');
  expect(exchangesIn('hermes', history).at(-1).prompt.join('')).toBe('hi');
});

test.each([
  ['finished-100', 'hi'],
  ['sent-pasted-100', pasted],
])('an empty row that Hermes prints out of turn hides no prompt: %s', async (name, text) => {
  const rows = capture(name).split('\n');
  const status = rows.findLastIndex((row) => row.includes('⚕'));
  const reply = lastReplyIn('hermes', (await read(name)).history);
  for (let at = 0; at <= status; at++) {
    const { history } = await readScreen('hermes', rows.toSpliced(at, 0, '').join('\n'));
    const last = exchangesIn('hermes', history).at(-1);
    expect(last && echoes(last, text), `before row ${at}`).toBe(true);
    expect(lastReplyIn('hermes', history)).toBe(reply);
  }
});

test('a reply that began above the screen is still a reply', async () => {
  const rows = capture('finished-50').trimEnd().split('\n').slice(-8);
  const { history } = await readScreen('hermes', rows.join('\n'));
  expect(history.filter((row) => !row.startsWith('  long word'))).toEqual([]);
});

test('the size of the context is read where it shows, and a named profile is no draft', async () => {
  expect((await read('finished-100')).context).toEqual({ used: 100, window: 131_100 });
  expect((await read('finished-50')).context).toBeUndefined();
  const named = await readScreen('hermes', capture('finished-100').replace('❯', 'work ❯'));
  expect(named).toMatchObject({ ready: true });
});
