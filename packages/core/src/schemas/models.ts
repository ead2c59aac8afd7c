import * as z from 'zod';

const vendor = z.strictObject({
  name: z.string(),
  family: z.string(),
  modelPattern: z.string(),
  model: z.string(),
  stepDown: z.array(z.string()).optional(),
  efforts: z.array(z.string()).nonempty(),
  skippedEfforts: z.record(z.string(), z.string()),
  install: z.string(),
  login: z.string(),
  loginStatus: z.array(z.string()),
  limitsByTier: z.boolean().optional(),
  reportsCost: z.boolean().optional(),
  loginHint: z.string().optional(),
});
export const vendorId = z.enum(['claude', 'codex']);

export const rulesSchema = z.strictObject({
  families: z.record(
    z.string(),
    z.strictObject({ pattern: z.string(), tiers: z.array(z.string()).optional() }),
  ),
  vendors: z.record(vendorId, vendor),
  pairing: z.object({ other: vendorId }).catchall(vendorId),
  defaultEffort: z.string(),
});

export type ModelRules = z.infer<typeof rulesSchema>;
export type VendorId = z.infer<typeof vendorId>;
