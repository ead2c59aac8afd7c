import * as z from 'zod';

const count = z.int().positive();
const text = z.string();

export const rulesSchema = z.strictObject({
  branchPrefix: text,
  refPrefix: text,
  hooks: z.array(text),
  silenceSeconds: count,
  turnSeconds: count,
  setupSeconds: count,
  exitSeconds: count,
  proofSeconds: count,
  taskFileSeconds: count,
  staleLockSeconds: count,
  suggestedChecks: z.array(z.strictObject({ file: text, check: text, setup: text.optional() })),
  commit: z.strictObject({
    subjectLength: count,
    styleSubjects: count,
    conventional: text,
    types: z.array(z.strictObject({ type: text, pattern: text })),
  }),
  limits: z.strictObject({ files: count, models: count }),
});

export type RunRules = z.infer<typeof rulesSchema>;
