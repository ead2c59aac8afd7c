import * as z from 'zod';

function compiles(source: string): boolean {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}

const pattern = z.string().refine(compiles, 'not a regular expression');
const patterns = z.array(pattern);
const signs = z.strictObject({ footer: patterns.default([]), turn: patterns.default([]) });

/** For an agent that frames its prompts and replies. rules/agents/hermes.yaml explains each key. */
const frames = z.strictObject({
  box: pattern,
  status: pattern,
  prompt: pattern,
  omitted: pattern,
  replies: z.array(
    z.strictObject({ open: pattern, close: pattern, indent: z.int(), mark: z.string().length(1) }),
  ),
  signsAfter: pattern,
});

export const profileSchema = z.strictObject({
  rule: pattern,
  prompt: pattern,
  reply: pattern,
  frames: frames.optional(),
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
  context: pattern.optional(),
  dialogs: patterns,
});

export type ScreenProfile = z.infer<typeof profileSchema>;
export type Frames = z.infer<typeof frames>;
export type Signs = z.infer<typeof signs>;
