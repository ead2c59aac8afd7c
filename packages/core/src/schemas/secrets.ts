import * as z from 'zod';

export const rulesSchema = z.strictObject({
  marker: z.string(),
  denyPaths: z.array(z.string()),
  toolCalls: z.strictObject({
    pathFields: z.string(),
    commandFields: z.string(),
    longestName: z.int().positive(),
  }),
  environment: z.strictObject({ namePattern: z.string(), minLength: z.int().positive() }),
  terms: z.record(z.string().regex(/^[A-Z]+$/), z.string()),
  patterns: z.record(
    z.string(),
    z.strictObject({ pattern: z.string(), ignoreCase: z.boolean().optional() }),
  ),
});

export type SecretRules = z.infer<typeof rulesSchema>;
