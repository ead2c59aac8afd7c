import { plural } from '../text.js';
import type { Usage } from '../usage.js';
import type { Cause } from './describe.js';

/** No server's context is so small that it keeps less. A lower count is not a real one. */
const smallestWindow = 1024;

/**
 * Some servers drop what does not fit their context and answer all the same. Only their count of
 * tokens shows it: each word is at least one token, and ordinary text has a third more than that.
 */
export function cutPrompt(sent: string, usage: Usage): Cause | undefined {
  // Not every server includes the cached tokens in its count.
  const read = usage.inputTokens + usage.cachedInputTokens;
  if (read < smallestWindow) return undefined;
  const words = sent.match(/[\p{L}\p{N}]{1,12}/gu)?.length ?? 0;
  const fillsWindow =
    Math.abs(usage.inputTokens - 2 ** Math.round(Math.log2(usage.inputTokens))) <= 8;
  const isCut = read < words * 0.8 || (fillsWindow && usage.inputTokens < words);
  return isCut ? { code: 'cut_prompt', limit: plural(usage.inputTokens, 'token') } : undefined;
}
