import * as z from 'zod';

const count = z.int().positive();

export const rulesSchema = z.strictObject({
  configBytes: count,
  keptDays: z.record(z.string(), count),
  guardHolds: z.strictObject({ keepHours: count, keepHolds: count }),
  journal: z.strictObject({
    segmentBytes: count,
    segments: count,
    textLength: count,
    listLength: count,
  }),
});

export type StorageRules = z.infer<typeof rulesSchema>;
