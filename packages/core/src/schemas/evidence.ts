import * as z from 'zod';

const count = z.int().positive();

export const rulesSchema = z.strictObject({
  files: z.strictObject({ count, bytes: count }),
  instructionFiles: z.array(z.string()),
  diff: z.strictObject({
    total: count,
    perFile: count,
    readBytes: count,
    files: count,
    namedOmissions: count,
    gitTimeoutSeconds: count,
    later: z.string(),
    last: z.string(),
    binary: z.string(),
  }),
  change: z.strictObject({ files: count, bytes: count, patchBytes: count }),
  snapshot: z.strictObject({
    files: count,
    bytes: count,
    nestedRepositories: count,
    plainFolderListing: count,
    turnStartSeconds: count,
    keptDays: count,
  }),
});

export type EvidenceRules = z.infer<typeof rulesSchema>;
