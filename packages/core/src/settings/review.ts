import reviewRules from '../generated/review.json' with { type: 'json' };
import { lower, oneOf, setting, wholeNumber } from './kinds.js';

export const reviewSettings = {
  // Neither way tightens: more turns cost more, and fewer go unreviewed without a word.
  'review.turns': setting(oneOf(['all', 'work', 'changes']), {
    about: 'Which turns are reviewed: all, those that did work, or those that changed files',
    default: 'work',
  }),
  'review.timeoutSeconds': setting(wholeNumber(1, 3600), {
    about: 'The deadline of one review call',
    default: reviewRules.timeoutSeconds,
    tighten: lower,
  }),
  'review.partSize': setting(wholeNumber(2000, 1_000_000), {
    about: 'Characters of diff in one call of `advisor review`; a larger change goes in parts',
    default: reviewRules.onRequest.partSize,
  }),
  'review.maxToolCalls': setting(wholeNumber(0, 1000), {
    about: 'Tool calls that the advisor may make in one review call',
    default: reviewRules.maxToolCalls,
    tighten: lower,
  }),
};
