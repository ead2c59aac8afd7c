// What the advisor is asked for. The reader takes more, since not every server obeys a schema.
import * as z from 'zod';
import { severities } from '../rules.js';

export const raisedNoteSchema = z.object({
  severity: z.enum(severities),
  text: z.string(),
  file: z.string().optional(),
  quote: z.string().optional(),
  line: z.int().optional(),
  repeats: z.string().optional(),
});

export const reviewReplySchema = z.object({
  notes: z.array(raisedNoteSchema),
  readAll: z.boolean(),
  unreviewed: z.string().optional(),
});

/** The reason comes first, so that a model that writes in order has thought before it answers. */
export const secondLookSchema = (ids: readonly string[]) =>
  z.object({
    answers: z.array(z.object({ id: z.enum(ids), reason: z.string(), stands: z.boolean() })),
  });
