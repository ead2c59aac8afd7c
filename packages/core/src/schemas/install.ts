import * as z from 'zod';

const count = z.int().positive();
const variables = z.array(z.string().regex(/^\w+$/));

export const rulesSchema = z.strictObject({
  serverName: z.string(),
  configBytes: count,
  forwardedVariables: variables,
  toolTimeoutSeconds: count,
  startTimeoutSeconds: count,
});

export type InstallRules = z.infer<typeof rulesSchema>;
