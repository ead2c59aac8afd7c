import { expect, test } from 'vitest';
import * as z from 'zod';
import { portableSchema } from './reply.js';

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
