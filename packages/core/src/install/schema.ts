import * as z from 'zod';

const count = z.int().positive();
const variables = z.array(z.string().regex(/^\w+$/));

export const rulesSchema = z.strictObject({
  serverName: z.string(),
  configBytes: count,
  recordedPaths: variables,
  forwardedVariables: variables,
  toolTimeoutSeconds: count,
  startTimeoutSeconds: count,
  loginStatus: z.record(z.enum(['claude', 'codex']), z.array(z.string())),
  liveCheck: z.strictObject({ brief: z.string(), prompt: z.string() }),
});

export type InstallRules = z.infer<typeof rulesSchema>;
