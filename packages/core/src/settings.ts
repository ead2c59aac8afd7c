import { closest, distance } from 'fastest-levenshtein';
import * as z from 'zod';
import { budgetRules } from './generated/budget.js';
import { consultRules } from './generated/consult.js';
import { leadRules } from './generated/lead.js';
import { reviewRules } from './generated/review.js';
import { runRules } from './generated/run.js';
import { watchRules } from './generated/watch.js';
import { backendIds } from './pairing.js';
import { providerIds } from './providers.js';
import { plainPatterns } from './secrets.js';
import {
  append,
  commandList,
  decimal,
  endpoint,
  identifier,
  listOf,
  lower,
  oneOf,
  only,
  optionalSetting,
  type Setting,
  type SettingKind,
  setting,
  text,
  wholeNumber,
  yesOrNo,
} from './setting-kinds.js';
import type { Price } from './usage.js';

const rate = decimal(100_000).schema;
const prices: SettingKind<Record<string, Price>> = {
  expects: 'a map such as {my-model: {input: 2, output: 8, cachedInput: 0.2}}',
  schema: z.record(
    z.string(),
    z.strictObject({ input: rate, output: rate, cachedInput: rate.optional() }),
  ),
  isCollection: (typed) => /^\{.*\}$/s.test(typed),
};

const cap = (kind: SettingKind<number>, about: string, value: number) =>
  setting(kind, { about, default: value, tighten: lower });
const growingList = (kind: SettingKind<string[]>, about: string) =>
  setting(kind, { about, default: [], tighten: append });

const seconds = wholeNumber(1, 86_400);
const deadline = wholeNumber(1, 3600);
const toolCalls = wholeNumber(0, 1000);
const calls = wholeNumber(0, 1_000_000);
const tokens = wholeNumber(0, 1_000_000_000_000);
const dollars = decimal(1_000_000);
const { day, run, fallback } = budgetRules;
const { limits, checks } = leadRules;

const checkCommands = commandList(limits.command, limits.commands);
const command = text(limits.command);
const projects: SettingKind<Record<string, { checks?: string[]; setup?: string }>> = {
  expects: 'a map such as {/home/me/shop: {checks: [npm test], setup: npm ci}}',
  schema: z.record(
    z.string().regex(/^~?\//),
    z.strictObject({ checks: checkCommands.schema.optional(), setup: command.schema.optional() }),
  ),
  isCollection: prices.isCollection,
};

function withoutExceptions(entry: string): string[] {
  const patterns = plainPatterns([entry]);
  const denying = patterns.filter((pattern) => !pattern.startsWith('!'));
  return denying.length === patterns.length ? [entry] : denying.filter((it) => !it.includes('!'));
}

const commandPattern: SettingKind<string> = {
  expects: 'a program and the words or flags that follow it, such as "make db-reset"',
  schema: text(500).schema.refine((rule) => /^[\w./:@+|-]+(?:\s|$)/.test(rule)),
};

/** Every config key. A mode's keys take their defaults from its rules, and import none of its code. */
const settingsTable = {
  via: optionalSetting(oneOf(backendIds), {
    about: 'The backend. If you set it, the kit never chooses another',
  }),
  model: optionalSetting(identifier, {
    about: "The advisor's model. If you set it, the kit never falls back to another",
  }),
  effort: optionalSetting(identifier, {
    about: "The advisor's reasoning effort",
  }),
  provider: optionalSetting(oneOf(providerIds), {
    about: 'A provider for the api backend, which brings its address, key variable and model',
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
    about: 'Whether an agent that advises may search the web. By default, only an advisor pane may',
    tighten: only(false),
  }),
  denyPaths: setting(listOf(text(500), 200), {
    about: 'Paths that the advisor never gets, as in .gitignore, beside the built-in ones',
    default: [],
    // An exception widens, so only the user can make one.
    tighten: (current, wanted) => append(current, wanted.flatMap(withoutExceptions)),
  }),
  guidance: growingList(
    listOf(text(20_000), 50),
    "Text that is added to the advisor's instructions",
  ),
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
  'budget.fallback.calls': cap(
    calls,
    'Calls in one day for reviews of every turn, when the usual advisor is not available',
    fallback.calls,
  ),
  'consult.timeoutSeconds': cap(
    deadline,
    'The deadline of one consult, retries included',
    consultRules.timeoutSeconds,
  ),
  'consult.maxToolCalls': cap(
    toolCalls,
    'Tool calls that the advisor may make in one consult',
    consultRules.maxToolCalls,
  ),

  riskyPatterns: growingList(
    listOf(text(500), 200),
    'Phrases or regular expressions at which a lead waits for you, beside the built-in ones',
  ),
  checks: setting(checkCommands, {
    about:
      'Commands that must pass before a lead or a run calls work finished, unless --check is given',
    default: [],
  }),
  setup: optionalSetting(command, {
    about: "The command that prepares a run's fresh clone, unless --setup is given",
  }),
  projects: setting(projects, {
    about:
      'The `checks` and `setup` of single projects, by folder. `config set --project` writes it',
    default: {},
  }),
  notify: optionalSetting(command, {
    about: 'A command to run when a run or a lead needs you, or ends',
  }),
  'lead.maxTurns': cap(
    wholeNumber(1, 100_000),
    'Turns that one run or lead may take',
    leadRules.maxTurns,
  ),
  'lead.maxHours': cap(
    decimal(10_000),
    'Hours that one run or lead may take, including waits',
    leadRules.maxHours,
  ),
  'lead.timeoutSeconds': cap(
    deadline,
    "The deadline of the advisor's verdict on one turn",
    leadRules.timeoutSeconds,
  ),
  'lead.maxToolCalls': cap(
    toolCalls,
    'Tool calls that the advisor may make for its verdict on one turn',
    leadRules.maxToolCalls,
  ),
  'lead.checkTimeoutSeconds': cap(
    seconds,
    'The deadline of one check command',
    checks.timeoutSeconds,
  ),
  'lead.checkRetries': cap(
    wholeNumber(0, 20),
    'How often a failed check goes back to the worker, for each task',
    checks.retries,
  ),

  // Neither way tightens: more turns cost more, and fewer go unreviewed without a word.
  'review.turns': setting(oneOf(['all', 'work', 'changes']), {
    about: 'Which turns are reviewed: all, those that did work, or those that changed files',
    default: 'work',
  }),
  'review.timeoutSeconds': cap(
    deadline,
    'The deadline of one review call. Unless you change it, `advisor review` allows more time for a larger change',
    reviewRules.timeoutSeconds,
  ),
  'review.partSize': setting(wholeNumber(2000, 1_000_000), {
    about: 'Characters of diff in one call of `advisor review`; a larger change goes in parts',
    default: reviewRules.onRequest.partSize,
  }),
  'review.maxToolCalls': cap(
    toolCalls,
    'Tool calls that the advisor may make in one review call. Unless you change it, `advisor review` allows more for a larger change',
    reviewRules.maxToolCalls,
  ),

  'run.silenceSeconds': cap(
    seconds,
    "How long a run's worker may print nothing before it is ended",
    runRules.silenceSeconds,
  ),
  'run.turnSeconds': cap(
    seconds,
    "The deadline of one turn of a run's worker",
    runRules.turnSeconds,
  ),
  'run.setupSeconds': cap(
    seconds,
    "The deadline of a run's --setup command",
    runRules.setupSeconds,
  ),

  'watch.maxCalls': cap(
    wholeNumber(0, watchRules.maxCalls),
    'Advisor calls that the watch may make while one turn runs',
    watchRules.maxCalls,
  ),

  'guard.hold': growingList(
    listOf(commandPattern, 200),
    'Commands that the guard blocks, beside the built-in ones',
  ),
  'guard.pass': setting(listOf(commandPattern, 200), {
    about: 'Commands, or whole kinds such as deploy, that the guard lets pass',
    default: [],
  }),
};

export type SettingKey = keyof typeof settingsTable;
export type Settings = { readonly [Key in SettingKey]: (typeof settingsTable)[Key]['default'] };

export const settingKeys = Object.keys(settingsTable) as SettingKey[];
export const defaultSettings = Object.fromEntries(
  settingKeys.map((key) => [key, settingsTable[key].default]),
) as Settings;

export const isSettingKey = (key: string): key is SettingKey => Object.hasOwn(settingsTable, key);
export const isSettingGroup = (key: string): boolean =>
  settingKeys.some((known) => known.startsWith(`${key}.`));
export const settingOf = (key: SettingKey) => settingsTable[key] as Setting<unknown>;

/** The remedy for a key that does not exist. */
export function suggestKey(typed: string): string {
  const groups = settingKeys.map((key) => key.split('.').slice(0, -1).join('.')).filter(Boolean);
  const key = typed.slice(0, 100);
  const nearest = closest(key, [...settingKeys, ...groups]);
  return distance(key.toLowerCase(), nearest.toLowerCase()) <= 3
    ? `Did you mean "${nearest}"?`
    : '`advisor config get` lists the keys.';
}

/** What someone who may not widen gets by asking for `wanted`; undefined if it would widen. */
export function tightened(settings: Settings, key: SettingKey, wanted: unknown): unknown {
  const result = settingOf(key).tighten?.(settings[key], wanted);
  return Array.isArray(result) || result === wanted ? result : undefined;
}

/** Unless the user or the project has said, only an advisor in a pane, in plain sight, may. */
export const mayUseWeb = ({ web }: Settings, form: 'headless' | 'interactive'): boolean =>
  web ?? form === 'interactive';
