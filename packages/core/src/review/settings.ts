import { lower, oneOf, setting, wholeNumber } from '../settings/kinds.js';
import { reviewRules } from './rules.js';

/** From the most turns to the fewest. */
const turnFilters = ['all', 'work', 'changes'] as const;

export const reviewSettings = {
  'review.turns': setting(oneOf(turnFilters), {
    about: 'Which turns are reviewed: all, those that did work, or those that changed files',
    default: 'work',
    tighten: (current, wanted) =>
      turnFilters.indexOf(wanted) > turnFilters.indexOf(current) ? wanted : current,
  }),
  'review.timeoutSeconds': setting(wholeNumber(1, 3600), {
    about: 'The deadline of one review call',
    default: reviewRules.timeoutSeconds,
    tighten: lower,
  }),
  'review.maxToolCalls': setting(wholeNumber(0, 1000), {
    about: 'Tool calls that the advisor may make in one review call',
    default: reviewRules.maxToolCalls,
    tighten: lower,
  }),
};
