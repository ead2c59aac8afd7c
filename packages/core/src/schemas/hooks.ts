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
  timeoutSeconds: z.strictObject({ stop: count, waiter: count, prompt: count, closing: count }),
  pollMs: count,
  flushSeconds: count,
  graceSeconds: count,
  wakeSeconds: count,
  doorbell: z.string(),
  answerAgain: z.string(),
  replacedWaiters: z.int().positive(),
});

export type HookRules = z.infer<typeof rulesSchema>;
