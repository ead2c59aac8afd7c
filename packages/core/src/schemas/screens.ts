import * as z from 'zod';
import { pattern } from '../agents/screen-schema.js';

export const rulesSchema = z.strictObject({
  maxFooterRows: z.int().positive(),
  passage: z.strictObject({ maxRows: z.int().positive(), start: pattern }),
});

export type ScreenRules = z.infer<typeof rulesSchema>;
