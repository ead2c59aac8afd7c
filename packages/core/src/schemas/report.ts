import * as z from 'zod';

const count = z.int().positive();
const byMedium = z.strictObject({ terminal: count, file: count });

export const rulesSchema = z.strictObject({
  defaultHours: count,
  quietMinutes: count,
  rows: byMedium,
  commits: count,
  files: byMedium,
  diffs: z.strictObject({ tasks: count, perTask: count, total: count }),
  textLength: byMedium,
  outputLines: byMedium,
});

export type ReportRules = z.infer<typeof rulesSchema>;
