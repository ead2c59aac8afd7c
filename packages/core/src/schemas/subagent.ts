import * as z from 'zod';

const count = z.int().positive();

export const rulesSchema = z.strictObject({
  name: z.string(),
  description: z.string(),
  effort: z.string(),
  tools: z.record(z.string(), z.string()),
  limits: z.strictObject({ lines: count, lineLength: count }),
});

export type SubagentRules = z.infer<typeof rulesSchema>;
