import * as z from 'zod';

function compiles(source: string): boolean {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}

export const pattern = z.string().refine(compiles, 'not a regular expression');
const patterns = z.array(pattern);
const signs = z.strictObject({ footer: patterns.default([]), turn: patterns.default([]) });

export const profileSchema = z.strictObject({
  rule: pattern,
  prompt: pattern,
  reply: pattern,
  queued: pattern.optional(),
  wrapMargin: z.int().nonnegative(),
  suggests: z.boolean(),
  greyGhosts: z.boolean(),
  placeholders: patterns,
  pasteChip: pattern,
  signs: z.strictObject({
    dialog: signs,
    working: signs,
    usage_limit: signs,
    interrupted: signs,
    error: signs,
  }),
  background: signs,
  chrome: patterns,
  hintAboveBox: z.boolean(),
  effort: pattern,
  model: pattern.optional(),
  dialogs: patterns,
});

export type ScreenProfile = z.infer<typeof profileSchema> & { name: string };
export type Signs = z.infer<typeof signs>;
