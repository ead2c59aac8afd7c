import * as z from 'zod';

const count = z.int().positive();
const byMedium = z.strictObject({ terminal: count, file: count });

export const rulesSchema = z.strictObject({
  defaultHours: count,
  quietMinutes: count,
  rows: byMedium,
  commits: count,
  textLength: byMedium,
  outputLines: byMedium,
});

export type ReportRules = z.infer<typeof rulesSchema>;
