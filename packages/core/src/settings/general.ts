import * as z from 'zod';
import { budgetRules } from '../budget/index.js';
import { consultRules } from '../consult/rules.js';
import { backendIds } from '../models/vendors.js';
import { plainPatterns } from '../secrets/index.js';
import type { Price } from '../usage.js';
import {
  append,
  decimal,
  endpoint,
  identifier,
  type Kind,
  listOf,
  lower,
  oneOf,
  only,
  optionalSetting,
  setting,
  text,
  wholeNumber,
  yesOrNo,
} from './kinds.js';

const rate = decimal(100_000).schema;
const prices: Kind<Record<string, Price>> = {
  expects: 'a map such as {my-model: {input: 2, output: 8, cachedInput: 0.2}}',
  schema: z.record(
    z.string(),
    z.strictObject({ input: rate, output: rate, cachedInput: rate.optional() }),
  ),
  structured: true,
};

const cap = (kind: Kind<number>, about: string, value: number) =>
  setting(kind, { about, default: value, tighten: lower });
const calls = wholeNumber(0, 1_000_000);
const tokens = wholeNumber(0, 1_000_000_000_000);
const dollars = decimal(1_000_000);
const { day, run, fallback } = budgetRules;

function withoutExceptions(entry: string): string[] {
  const patterns = plainPatterns([entry]);
  const denying = patterns.filter((pattern) => !pattern.startsWith('!'));
  return denying.length === patterns.length ? [entry] : denying.filter((it) => !it.includes('!'));
}

export const generalSettings = {
  via: optionalSetting(oneOf(backendIds), {
    about: 'The backend. Setting it turns off pairing and fallback',
  }),
  model: optionalSetting(identifier, {
    about: "The advisor's model. Setting it turns off fallback",
  }),
  effort: optionalSetting(identifier, {
    about: "The advisor's reasoning effort",
  }),
  baseUrl: optionalSetting(endpoint, { about: 'The endpoint of the api backend' }),
  maxOutputTokens: cap(
    wholeNumber(1, 1_000_000),
    'The most that the api backend lets a model write in one reply, thinking included',
    budgetRules.outputTokens,
  ),
  tools: setting(oneOf(['read', 'none']), {
    about: 'Whether the advisor may read files for itself',
    default: 'read',
    tighten: only('none'),
  }),
  web: optionalSetting(yesOrNo, {
    about: 'Whether an advisor that is a program may search the web. Unset, only one in a pane may',
    tighten: only(false),
  }),
  denyPaths: setting(listOf(text(500), 200), {
    about: 'Paths that the advisor never gets, as in .gitignore, beside the built-in ones',
    default: [],
    // An exception widens, so only the user can make one.
    tighten: (current, wanted) => append(current, wanted.flatMap(withoutExceptions)),
  }),
  guidance: setting(listOf(text(20_000), 50), {
    about: "Text added to the advisor's brief",
    default: [],
    tighten: append,
  }),
  prices: setting(prices, {
    about: 'Dollars per million tokens, for models whose backend reports no cost',
    default: {},
  }),
  'budget.day.calls': cap(calls, 'Advisor calls in one day', day.calls),
  'budget.day.tokens': cap(tokens, 'Tokens in one day', day.tokens),
  'budget.day.dollars': cap(dollars, 'Known cost in one day', day.dollars),
  'budget.run.calls': cap(calls, 'Advisor calls in one run', run.calls),
  'budget.run.tokens': cap(tokens, 'Tokens in one run', run.tokens),
  'budget.run.dollars': cap(dollars, 'Known cost in one run', run.dollars),
  'budget.fallback.calls': cap(calls, 'Calls to a fallback advisor in one day', fallback.calls),
  'consult.timeoutSeconds': cap(
    wholeNumber(1, 3600),
    'The deadline of one consult, retries included',
    consultRules.timeoutSeconds,
  ),
  'consult.maxToolCalls': cap(
    wholeNumber(0, 1000),
    'Tool calls that the advisor may make in one consult',
    consultRules.maxToolCalls,
  ),
};
