import * as z from 'zod';
import { vendorId } from './models.js';

const count = z.int().positive();
const variables = z.array(z.string().regex(/^\w+$/));

export const rulesSchema = z.strictObject({
  serverName: z.string(),
  configBytes: count,
  forwardedVariables: variables,
  toolTimeoutSeconds: count,
  startTimeoutSeconds: count,
  loginStatus: z.record(vendorId, z.array(z.string())),
  liveCheck: z.strictObject({ brief: z.string(), prompt: z.string() }),
});

export type InstallRules = z.infer<typeof rulesSchema>;
