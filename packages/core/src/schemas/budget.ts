import * as z from 'zod';

const caps = z.strictObject({
  calls: z.int().positive(),
  tokens: z.int().positive(),
  dollars: z.number().positive(),
});

export const rulesSchema = z.strictObject({
  day: caps,
  run: caps,
  fallback: caps.pick({ calls: true }),
  outputTokens: z.int().positive(),
});

export type BudgetRules = z.infer<typeof rulesSchema>;
export type Caps = z.infer<typeof caps>;
