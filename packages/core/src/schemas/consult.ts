import * as z from 'zod';

const count = z.int().positive();
const moment = z.enum(['plan', 'recovery', 'review']);
const field = z.enum(['objective', 'question', 'view', 'evidence', 'constraints', 'uncertainty']);

export const rulesSchema = z.strictObject({
  calls: z.strictObject({ routine: count, extra: z.int().nonnegative() }),
  retries: z.int().nonnegative(),
  retriedFailures: z.array(z.string()),
  replacements: z.int().nonnegative(),
  idleDays: count,
  waitNote: z.string(),
  timeoutSeconds: count,
  maxToolCalls: count,
  moments: z.record(moment, z.string()),
  fields: z.array(z.strictObject({ name: field, label: z.string(), about: z.string() })),
  brief: z.string(),
  limits: z.strictObject({ field: count, prompt: count, remembered: count }),
});

export type ConsultRules = z.infer<typeof rulesSchema>;
export type Moment = z.infer<typeof moment>;
export type FieldName = z.infer<typeof field>;
