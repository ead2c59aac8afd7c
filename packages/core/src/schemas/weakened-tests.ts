import * as z from 'zod';

const pattern = z.string().refine((source) => new RegExp(source));
const language = z.strictObject({
  files: pattern,
  inSource: z.boolean().optional(),
  comment: pattern,
  string: pattern,
  extent: z.enum(['call', 'braces', 'indent']),
  test: pattern,
  assertion: pattern,
  table: pattern,
  skipped: pattern,
  skippedIf: pattern,
  focused: pattern.optional(),
  disarmed: pattern,
});
const kind = z.enum([
  'removed',
  'skipped',
  'focused',
  'loosened',
  'trivial',
  'expectation',
  'script',
  'unread',
]);

export const rulesSchema = z.strictObject({
  languages: z.record(z.string(), language),
  assertions: z.strictObject({
    vague: z.array(pattern),
    negated: pattern,
    trivial: pattern,
    input: pattern,
    constant: pattern,
  }),
  recordings: pattern,
  scripts: z.strictObject({
    files: pattern,
    runsTests: pattern,
    ignored: pattern,
    cannotFail: z.array(
      z.strictObject({ near: z.enum(['line', 'block', 'file']).optional(), adds: pattern }),
    ),
  }),
  says: z.record(kind, z.string()),
  limits: z.record(z.enum(['assertion', 'passes', 'renames', 'examples']), z.int().positive()),
});

export type WeakenedTestRules = z.infer<typeof rulesSchema>;
export type Language = z.infer<typeof language>;
export type FlagKind = z.infer<typeof kind>;
