import * as z from 'zod';

const count = z.int().positive();

export const rulesSchema = z.strictObject({
  role: z.string(),
  sameFamily: z.string(),
  label: z.string(),
  agentMarks: z.array(
    z.strictObject({
      variable: z.string(),
      host: z.string(),
      family: z.string().optional(),
      session: z.string().optional(),
    }),
  ),
  quotaRestMinutes: count,
  cacheMissWarning: z.strictObject({ calls: count, inputTokens: count }),
});

export type AdvisorRules = z.infer<typeof rulesSchema>;
