import * as z from 'zod';

const count = z.int().positive();

export const rulesSchema = z.strictObject({
  role: z.string(),
  sameFamily: z.string(),
  label: z.string(),
  quotaRestMinutes: count,
  cacheMissWarning: z.strictObject({ calls: count, inputTokens: count }),
});

export type AdvisorRules = z.infer<typeof rulesSchema>;
