import * as z from 'zod';

const count = z.int().positive();

export const rulesSchema = z.strictObject({
  plugin: z.string(),
  protocol: count,
  hostPrompts: z.array(z.string()),
  closingGraceMs: count,
  recheckMs: count,
  listSeconds: count,
  listLength: count,
  commandLength: count,
  predecessor: z.strictObject({
    plugin: z.string(),
    settings: z.array(z.string()),
    sessions: z.string(),
    fileBytes: count,
    files: count,
  }),
});

export type HermesRules = z.infer<typeof rulesSchema>;
