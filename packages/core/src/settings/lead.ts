import leadRules from '../generated/lead.json' with { type: 'json' };
import {
  append,
  decimal,
  listOf,
  lower,
  optionalSetting,
  setting,
  text,
  wholeNumber,
} from './kinds.js';

const { limits, checks } = leadRules;

export const leadSettings = {
  riskyPatterns: setting(listOf(text(500), 200), {
    about: 'Phrases or regular expressions at which a lead holds, beside the built-in ones',
    default: [],
    tighten: append,
  }),
  checks: setting(listOf(text(limits.command), limits.commands), {
    about: 'Commands that must pass before a lead calls work finished, unless --check is given',
    default: [],
  }),
  notify: optionalSetting(text(limits.command), {
    about: 'A command to run when a lead holds, parks a task or ends',
  }),
  'lead.maxTurns': setting(wholeNumber(1, 100_000), {
    about: 'Turns that one lead may start',
    default: leadRules.maxTurns,
    tighten: lower,
  }),
  'lead.maxHours': setting(decimal(10_000), {
    about: 'Hours that one lead may go on, waits included',
    default: leadRules.maxHours,
    tighten: lower,
  }),
  'lead.timeoutSeconds': setting(wholeNumber(1, 3600), {
    about: "The deadline of the advisor's look at one turn",
    default: leadRules.timeoutSeconds,
    tighten: lower,
  }),
  'lead.maxToolCalls': setting(wholeNumber(0, 1000), {
    about: 'Tool calls that the advisor may make in its look at one turn',
    default: leadRules.maxToolCalls,
    tighten: lower,
  }),
  'lead.checkTimeoutSeconds': setting(wholeNumber(1, 86_400), {
    about: 'The deadline of one check command',
    default: checks.timeoutSeconds,
    tighten: lower,
  }),
  'lead.checkRetries': setting(wholeNumber(0, 20), {
    about: 'How often a failed check goes back to the worker, for each task',
    default: checks.retries,
    tighten: lower,
  }),
};
