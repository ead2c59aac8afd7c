import { reviewRules } from '@advisor-kit/core/rules/review';
import type { Settings } from '@advisor-kit/core/settings';

/**
 * The time and the tool calls for one look at `characters` of evidence, or without them at one turn.
 * A setting that has been changed holds for a job of any size.
 */
export function reviewLimits(settings: Settings, characters?: number) {
  const { least, most, characters: full } = reviewRules.sized;
  function limit(name: keyof typeof least): number {
    const set = settings[`review.${name}`];
    if (characters === undefined || set !== reviewRules[name]) return set;
    return least[name] + Math.round((most[name] - least[name]) * Math.min(1, characters / full));
  }
  return { timeoutMs: limit('timeoutSeconds') * 1000, maxToolCalls: limit('maxToolCalls') };
}
