import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { portableSchema, readReply, withoutThinking } from './reply.js';

test('requires every field, lets an optional one be null, and drops limits', () => {
  const note = z.object({
    line: z.int().min(1).nullish(),
    text: z.string().max(9).describe('Why'),
  });
  const schema = z.object({
    kind: z.literal('review'),
    read: z.boolean().default(true),
    notes: z.array(note).max(3),
  });
  expect(portableSchema(schema)).toEqual({
    type: 'object',
    additionalProperties: false,
    required: ['kind', 'read', 'notes'],
    properties: {
      kind: { type: 'string', enum: ['review'] },
      read: { anyOf: [{ type: 'boolean' }, { type: 'null' }] },
      notes: {
        type: 'array',
        items: {
          type: 'object',
          additionalProperties: false,
          required: ['line', 'text'],
          properties: {
            line: { anyOf: [{ type: 'integer' }, { type: 'null' }] },
            text: { type: 'string', description: 'Why' },
          },
        },
      },
    },
  });
});

const note = z.object({
  text: z.string(),
  file: z.string().nullable(),
  line: z.number().optional(),
  sure: z.boolean().default(true),
});
const format = { schema: z.object({ notes: z.array(note), best: note.nullish() }) };
const read = (reply) => readReply(format, withoutThinking(reply), 'The question.');

test('a missing key and a null stand for each other at any depth, and unknown keys are ignored', () => {
  const reply = { notes: [{ text: 'a', line: null, sure: null, mood: 1 }] };
  expect(read(JSON.stringify(reply))).toEqual({
    value: { notes: [{ text: 'a', file: null, sure: true }], best: null },
  });
  expect(read('{"notes":[{"file":"a.ts"}]}').fault).toContain('notes[0].text');
});

const awkward = fc
  .array(fc.oneof(fc.string(), fc.constantFrom('```', '</think>', '<think>', '\n', '{"', '}')))
  .map((parts) => parts.join(''));
const values = fc
  .array(fc.record({ text: awkward, file: fc.option(awkward), sure: fc.boolean() }))
  .map((notes) => ({ notes, best: null }));
const bodies = (value) => {
  const json = JSON.stringify(value, null, 1);
  return [json, `\`\`\`json\n${json}\n\`\`\``];
};

test('a value comes back whole, whatever its strings hold and whatever was thought before', () => {
  const thinking = fc.constantFrom('', '<think>{"notes":[]}</think>', '{"notes":[]}\n</think>\n');
  fc.assert(
    fc.property(values, thinking, (value, before) => {
      for (const body of bodies(value)) expect(read(before + body)).toEqual({ value });
    }),
  );
});

test('no value is read from a reply that has words beside it', () => {
  fc.assert(
    fc.property(values, fc.lorem(), (value, words) => {
      for (const body of bodies(value)) {
        expect(read(`${words}\n${body}`)).toHaveProperty('fault');
        expect(read(`${body}\n${words}`)).toHaveProperty('fault');
      }
    }),
  );
});
