import rules from '../generated/watch.json' with { type: 'json' };
import { lower, setting, wholeNumber } from './kinds.js';

export const watchSettings = {
  'watch.maxCalls': setting(wholeNumber(0, rules.maxCalls), {
    about: 'Advisor calls that the watch may make while one turn runs',
    default: rules.maxCalls,
    tighten: lower,
  }),
};
