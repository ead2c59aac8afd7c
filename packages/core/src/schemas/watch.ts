import * as z from 'zod';

const count = z.int().positive();
const all = <const Key extends string, Value extends z.ZodType>(
  value: Value,
  ...keys: [Key, ...Key[]]
) => z.record(z.enum(keys), value);

export const rulesSchema = z.strictObject({
  brief: z.string(),
  signals: all(z.string(), 'loop', 'tests'),
  loop: all(count, 'repeats', 'steps'),
  noise: z.string(),
  polling: all(z.string(), 'tools', 'pauses', 'commands'),
  tests: z.strictObject({ named: z.string(), writes: z.string(), sweep: count }),
  maxCalls: count,
  timeoutSeconds: count,
  maxToolCalls: count,
  hookSeconds: count,
  dialogSeconds: count,
  keptDays: count,
  limits: all(count, 'compared', 'note', 'prompt', 'change', 'toolText', 'toolCalls', 'question'),
  say: all(z.string(), 'dialog', 'askInReply', 'asked'),
});

export type WatchRules = z.infer<typeof rulesSchema>;
