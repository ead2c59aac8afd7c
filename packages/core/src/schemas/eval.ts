import * as z from 'zod';

const count = z.int().positive();
const pattern = z.string().refine((source) => Boolean(new RegExp(source, 'i')));

export const rulesSchema = z.strictObject({
  cases: count,
  fewest: count,
  history: z.strictObject({
    commits: count,
    fix: pattern,
    cosmetic: pattern,
    release: pattern,
    source: pattern,
    notSource: pattern,
    hashComments: pattern,
    dashComments: pattern,
  }),
  limits: z.record(
    z.enum(['fixLines', 'fixFiles', 'tracedFiles', 'caseLines', 'cases', 'copiedFiles']),
    count,
  ),
  sizes: z.array(count),
  slack: count,
  quoteLines: count,
  failuresInRow: count,
  opening: z.string(),
});

export type EvalRules = z.infer<typeof rulesSchema>;
