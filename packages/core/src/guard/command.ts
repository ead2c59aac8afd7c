// Judges one simple command, whose words are already expanded.
import { posix } from 'node:path';
import { builtins } from './builtins.js';
import { fileCommands, judgeOutputFlags } from './file-commands.js';
import { gitCommand } from './git-commands.js';
import { sqlCommand, sqlOutput } from './inline-code.js';
import { pathOf } from './losses.js';
import {
  type Call,
  hold,
  linesOf,
  type Outcome,
  type Shell,
  type Stream,
  subshell,
  unknown,
} from './model.js';
import {
  expressionOf,
  flagValues,
  fromFirstOperand,
  isFlag,
  isListed,
  isMarked,
  matchEnd,
  matches,
  namesProgram,
  programName,
} from './patterns.js';
import { guardRules } from './rules.js';
import { codeCommand, followScriptFile, judgeName, scriptCommands } from './scripts.js';

const { aliases, commands, limits, marks, wrappers } = guardRules;

const handlers: Record<string, (call: Call) => Outcome | undefined> = {
  ...builtins,
  ...fileCommands,
  ...scriptCommands,
  git: gitCommand,
  psql: sqlOutput,
  mysql: sqlOutput,
};

const lookUp = <T>(table: Record<string, T>, key: string) =>
  Object.hasOwn(table, key) ? table[key] : undefined;

function named(path: string, given: readonly string[]): Pick<Call, 'program' | 'args'> {
  const name = programName(path);
  const [program = name, ...first] = lookUp(aliases, name)?.split(' ') ?? [];
  return { program, args: [...first, ...given] };
}

/** A user's pattern in the form of the built-in ones, which know `tofu` as `terraform`. */
function normalised(pattern: string): string {
  const [programs = '', ...rest] = pattern.trim().split(/\s+/);
  const choices = programs.split('|').map((path) => named(path, rest));
  return [choices.map(({ program }) => program).join('|'), ...(choices[0]?.args ?? [])].join(' ');
}

function followWrapper(call: Call): Outcome | undefined {
  const { args, shell, input } = call;
  for (const { after, valued, operands = 0, line, dashes, place, live } of wrappers) {
    const end = matchEnd(after, call);
    if (end < 0) continue;
    let words = fromFirstOperand(args.slice(end), valued);
    if (operands > 0) words = fromFirstOperand(words.slice(operands), valued);
    if (dashes) words = args.includes('--') ? args.slice(args.indexOf('--') + 1) : [];
    if (line) words = flagValues(args, line).slice(0, 1);
    if (words.length === 0 && !(place === 'server' && input)) continue;

    const own = args.slice(0, line ? undefined : args.length - words.length);
    const context = [...shell.context, ...own, ...(live ? ['live'] : [])];
    const moves = place && shell.place !== 'server';
    const inner = subshell(shell, { context, ...(moves && { place, cwd: unknown }) });
    // One word is a whole line, and ssh joins all its words into one for the other side's shell.
    if (place !== 'server' && words.length > 1) return shell.inquiry.command(words, inner, input);
    return words.length > 0
      ? shell.inquiry.script(words.join(' '), inner, input)
      : shell.inquiry.script(input?.() ?? '', inner);
  }
  return undefined;
}

function isDryRun({ args, shell, program }: Call): boolean {
  const word = program === 'aws' ? args.at(-1) : args[0];
  const takesFiles = Object.hasOwn(fileCommands, program);
  const asksForHelp = (word === 'help' && !takesFiles) || args.at(-1) === '-h';
  // A script may heed DRY_RUN, but rm and git do not.
  const variables = takesFiles || program === 'git' ? [] : shell.context;
  const settings = [...args, ...variables.filter((it) => !isFlag(it))].filter((it) =>
    /^-|=/.test(it),
  );
  return asksForHelp || settings.some((it) => expressionOf(marks.dryRun).test(it));
}

/** Applies the table, and says whether it knows the program at all. */
function applyRules(call: Call): boolean {
  let isKnown = false;
  for (const { kind, does, instead, only = [], except = [], match } of commands) {
    const patterns = match.filter((pattern) => namesProgram(pattern, call.program));
    isKnown ||= patterns.length > 0;
    if (!patterns.some((pattern) => matches(pattern, call))) continue;
    const isIn = (mark: (typeof only)[number]) => isMarked(call, mark);
    if (only.every(isIn) && !except.some(isIn)) hold(call, kind, does, instead);
  }
  return isKnown;
}

/** A script, or a program that no rule knows. */
function judgeStranger(call: Call): void {
  const { path, args, shell } = call;
  const isPath = (word: string) => shell.inquiry.around.facts(pathOf(word, shell));
  const firstFlag = args.findIndex(isFlag);
  const words = (firstFlag < 0 ? args : args.slice(0, firstFlag)).slice(0, 3);
  const verbs = words.filter((word) => /^[\w:-]+$/.test(word) && !isPath(word));
  const before = shell.inquiry.findings.length;
  if (path.includes('/')) followScriptFile(call, path, args);
  if (shell.inquiry.findings.length > before) return;
  judgeName(call, [posix.basename(path), ...verbs].join(' '));
}

function judgeCall(call: Call): Outcome {
  const { program } = call;
  const wrapped = followWrapper(call);
  if (wrapped) return wrapped;
  if (!Object.hasOwn(builtins, program) && isDryRun(call)) return {};

  if (!isListed(program, 'plain')) judgeOutputFlags(call);
  if (program === 'redis-cli' && call.input) {
    for (const line of linesOf(call.input))
      applyRules({ ...call, args: [...call.args, ...line.split(' ')] });
  }
  let isKnown = applyRules(call) || isListed(program, 'plain');
  for (const [list, judge] of [
    ['sql', sqlCommand],
    ['code', codeCommand],
  ] as const) {
    if (!isListed(program, list)) continue;
    judge(call);
    isKnown = true;
  }
  const handler = lookUp(handlers, program);
  // A project's own ./install.sh or ./test.sh is not the program of that name.
  if (handler && !call.path.endsWith('.sh')) return handler(call) ?? {};
  if (program === 'source' || program === '.') {
    const [file = '', ...args] = call.args;
    followScriptFile(call, file, args);
  } else if (!isKnown || call.path.endsWith('.sh')) judgeStranger(call);
  return {};
}

export function followCommand(words: readonly string[], outer: Shell, input?: Stream): Outcome {
  const { inquiry } = outer;
  if (++inquiry.steps > limits.steps) throw new Error('it runs too many commands');
  if (outer.depth > limits.depth) throw new Error('its scripts nest too deeply');
  const start = words.findIndex((word) => !/^\w+=/.test(word));
  const [path, ...given] = start < 0 ? [] : words.slice(start);
  if (!path) return {};
  const context = [...outer.context, ...words.slice(0, start)];
  const shell = start > 0 ? { ...outer, context } : outer;

  const call: Call = { ...named(path, given), path, shell, input };
  inquiry.programs.add(call.program);
  const isNamedBy = (pattern: string) => matches(normalised(pattern), call);
  const before = inquiry.findings.length;
  const outcome = judgeCall(call);
  const own = inquiry.own.hold.find(isNamedBy);
  if (own && !isDryRun(call)) {
    hold(call, 'custom', `matches the rule "${own}" in guard.hold`, 'Leave it to the user.');
  }
  if (inquiry.own.pass.some(isNamedBy)) inquiry.findings.length = before;
  return outcome;
}

/** The words by which a config file could name this program. */
export const spellingsOf = (program: string): string[] => [
  program,
  ...Object.keys(aliases).filter((alias) => aliases[alias]?.split(' ')[0] === program),
];
