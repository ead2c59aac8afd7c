import * as z from 'zod';
import { vendorId } from './models.js';

const count = z.int().positive();
const words = z.array(z.string()).nonempty();
const tier = z.enum(['FAST', 'CAPABLE', 'APEX']);
const status = z.enum(['DONE', 'DONE_WITH_CONCERNS', 'NEEDS_CONTEXT', 'BLOCKED']);
const round = z.enum(['blocked', 'context', 'fix']);
const field = z.enum(['id', 'title', 'needs', 'files', 'mechanical', 'details']);

export const rulesSchema = z.strictObject({
  tiers: z.record(tier, z.string()),
  models: z.record(
    vendorId,
    z.strictObject({ lines: words, usual: words, atOnce: count.optional() }),
  ),
  usualVendor: vendorId,
  mechanical: z.strictObject({ maxFiles: count, about: z.string() }),
  statuses: z.record(status, z.string()),
  rounds: z.record(
    round,
    z.strictObject({ limit: count, tier: tier.optional(), instruction: z.string() }),
  ),
  answers: count,
  abandonedMinutes: count,
  executor: z.strictObject({
    agent: z.string(),
    attempts: count,
    consults: count,
    moments: words,
    fields: z.record(z.string(), z.string()),
  }),
  advisor: z.strictObject({
    agent: z.string(),
    words: count,
    waitSeconds: count,
    guarded: z.string(),
  }),
  fields: z.record(field, words),
  limits: z.record(
    z.enum(['plan', 'tasks', 'files', 'id', 'title', 'message', 'note', 'changedFiles']),
    count,
  ),
});

export type HierarchyRules = z.infer<typeof rulesSchema>;
export type Tier = z.infer<typeof tier>;
export type Status = z.infer<typeof status>;
export type Round = z.infer<typeof round>;
export type TaskField = z.infer<typeof field>;
