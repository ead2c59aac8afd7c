import * as z from 'zod';

const pattern = z.string().min(1);

export const rulesSchema = z.strictObject({
  risks: z.record(
    z.string(),
    z.strictObject({
      about: z.string(),
      lastResort: z.boolean().optional(),
      steps: z.array(z.strictObject({ verbs: z.array(z.string()), object: pattern })),
      commands: z.array(pattern),
    }),
  ),
  words: z.record(z.string(), pattern),
  noun: pattern,
  negation: pattern,
  excuseEnd: pattern,
  description: pattern,
  rehearsal: pattern,
  needsApproval: pattern,
  participles: z.record(z.string(), z.string()),
});

export type RiskRules = z.infer<typeof rulesSchema>;
