import { inOrder } from '@advisor-kit/testkit/models';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { createKit } from '../system/kit.js';
import { loadSettings } from '../system/settings.js';
import { ask } from './ask.js';

const legend = '[NIT] style\n[CONCERN] a likely fault\n[BLOCKER] a certain fault';
const question = {
  mode: 'review',
  brief: `Reply with {"notes": []}, or with lines:\n${legend}`,
  prompt: 'Is total() right?',
  timeoutMs: 60_000,
  maxToolCalls: 1,
  schema: z.object({ notes: z.array(z.string()) }),
  readText(text) {
    const notes = text.split('\n').filter((line) => /^\[[A-Z]+\] /.test(line));
    return notes.length > 0 ? { notes } : undefined;
  },
};

async function setUp(script) {
  const scratch = useScratch({ 'a.ts': 'one\n' });
  const model = await useModel(script);
  scratch.configure(`model: small\nbaseUrl: ${model.baseUrl}\n`);
  const kit = createKit({ env: scratch.env, cwd: scratch.project });
  const settings = await loadSettings(kit);
  return { model, asked: (more) => ask(kit, settings, { ...question, ...more }) };
}

test.each([
  ['{"notes":["a"],"mood":"good"}', ['a']],
  ['```json\n{"notes":["a"]}\n```', ['a']],
  ['<think>{"notes":[]}?</think>\n```\n{"notes":["a"]}\n```', ['a']],
  ['{"notes":[]}?</think>{"notes":["a"]}', ['a']],
  ['{"notes":["Cut at a</think>{b}"]}', ['Cut at a</think>{b}']],
  ['[BLOCKER] It returns the count.', ['[BLOCKER] It returns the count.']],
])('sends the schema, and reads %j in one call', async (reply, notes) => {
  const { model, asked } = await setUp(() => reply);
  const { value } = await asked();
  expect(value).toEqual({ notes });
  expect(model.requests).toHaveLength(1);
  expect(model.requests[0].body.response_format.json_schema.schema.required).toEqual(['notes']);
});

test.each([
  'total() returns the count, so every invoice is wrong. Style looks fine.',
  'Every invoice is wrong.\n{"notes":[]}',
  'Every invoice is wrong.\n```json\n{"notes":[]}\n```',
  '{"notes":[]}\nBut every invoice is wrong.',
  '```\n{"notes":[]}\n```\n```\n{"notes":["a"]}\n```',
  `${question.brief}\n\n${question.prompt}`,
  legend,
  '{"error":"I cannot review this."}',
  '{"notes":null}',
  '{"notes":["cut off',
])('%j is asked for once more, and is then a named failure', async (reply) => {
  const { model, asked } = await setUp(() => reply);
  expect(await asked()).toMatchObject({ ok: false, failure: { code: 'unreadable_reply' } });
  expect(model.requests).toHaveLength(2);
});

test('the second call is told the fault and the schema, and both calls are counted', async () => {
  const { model, asked } = await setUp(inOrder('{"notes":["x"]}', '{"notes":["long"]}'));
  const refused = [];
  const answer = await asked({
    check: ({ notes }) => (notes[0].length < 2 ? 'A note is too short.' : undefined),
    onRefused: async (...heard) => void refused.push(heard),
  });

  expect(answer).toMatchObject({ value: { notes: ['long'] }, usage: { inputTokens: 200 } });
  expect(refused).toEqual([['A note is too short.', '{"notes":["x"]}']]);
  expect(model.requests[1].body.messages.at(-1).content).toMatch(
    /too short.*\["x"\].*"required":\["notes"\]/s,
  );
});

test('an empty reply is asked for again, and a refused request is not', async () => {
  const { model, asked } = await setUp(inOrder('', '{"notes":[]}', { error: { status: 503 } }));
  expect(await asked()).toMatchObject({ value: { notes: [] } });
  expect(await asked()).toMatchObject({ failure: { code: 'overloaded' } });
  expect(model.requests).toHaveLength(3);
});

test('an advisor that only calls tools is asked again without them, and keeps what it read', async () => {
  const { asked, model } = await setUp(({ tools }) =>
    tools.length > 0 ? { calls: [{ name: 'list', input: {} }] } : '{"notes":[]}',
  );
  expect(await asked()).toMatchObject({ value: { notes: [] }, reads: [{ tool: 'list' }] });
  expect(model.requests.at(-1).userText).toMatch(/already read.*list \{\}.*Answer now/s);
});

test('a secret or an escape sequence in a string is removed, and the JSON stays whole', async () => {
  const notes = ['password = "Canary-in-source"', '\x1b[31mred'];
  const { asked } = await setUp(() => JSON.stringify({ notes }));
  expect((await asked()).value.notes).toEqual(['password = "[redacted]"', 'red']);
});

test('a model whose replies can never be read is left alone after three questions', async () => {
  const { model, asked } = await setUp(() => 'La la.');
  const failures = [];
  for (let turn = 0; turn < 5; turn++) failures.push((await asked()).failure);

  expect(model.requests).toHaveLength(6);
  expect(failures[2].message).toContain('3 times in a row');
  expect(failures.slice(3)).toEqual([failures[2], failures[2]]);
  model.script = () => '{"notes":[]}';
  await asked({ byHand: true });
  expect(await asked()).toMatchObject({ ok: true });
});
