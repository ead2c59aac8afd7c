import * as z from 'zod';

const count = z.int().positive();

export const rulesSchema = z.strictObject({
  transcript: z.strictObject({
    turnBytes: count,
    rowBytes: count,
    toolCalls: count,
    messageLength: count,
    toolTextLength: count,
  }),
});

export type HookRules = z.infer<typeof rulesSchema>;
