// Judges one simple command, whose words are already expanded. Harmless builtins are followed too,
// because what they print and where they go decides where later commands act.
import { posix } from 'node:path';
import { guardRules } from '@advisor-kit/core/rules/guard';
import {
  block,
  type Call,
  type CommandResult,
  expressionMatcher,
  expressionOf,
  flagValues,
  fromFirstOperand,
  hasFlag,
  isFlag,
  isListed,
  isMarked,
  limits,
  linesOf,
  type Mark,
  matchEnd,
  matches,
  namesProgram,
  operandsOf,
  printing,
  programName,
  type Shell,
  type Stream,
  subshell,
  textOf,
  unknown,
} from './call.js';
import { fileCommands, judgeOutputFlags, pathsAtRisk } from './file-commands.js';
import { gitCommand } from './git-commands.js';
import { contentOrName, pathOf } from './losses.js';
import {
  codeCommand,
  followScriptFile,
  judgeName,
  scriptCommands,
  sqlCommand,
  sqlOutput,
} from './scripts.js';

/**
 * Only what is sure. A file that exists is taken to stay, but one that is missing may be made by
 * an earlier part of the line.
 */
export function testResult(words: readonly string[], { shell }: Pick<Call, 'shell'>) {
  const negated = words[0] === '!';
  const [first = '', second = '', third, ...more] = negated ? words.slice(1) : words;
  if (more.length > 0 || words.some((word) => word.includes(unknown))) return undefined;
  let result: boolean | undefined;
  if (third !== undefined) {
    if (/^[!=]?=$/.test(second) && !third.includes('*')) {
      result = (first === third) === (second !== '!=');
    }
  } else if (first === '-z' || first === '-n') result = (second === '') === (first === '-z');
  else if (/^-[efd]$/.test(first) && shell.place === 'here') {
    const type = shell.analysis.around.facts(pathOf(second, shell))?.type;
    if (type && first !== (type === 'folder' ? '-f' : '-d')) result = true;
  }
  return result === undefined ? undefined : result !== negated;
}

function changeFolder({ args, shell }: Call): CommandResult {
  const [word = shell.analysis.around.home] = operandsOf(args);
  const previous = shell.variables.get('OLDPWD')?.[0] ?? unknown;
  shell.variables.set('OLDPWD', [shell.cwd]);
  shell.cwd = word === '-' ? previous : pathOf(word, shell);
  return {};
}

/** Stands for the output of `ps`. Piped into `grep NAME`, it gives NAME, as `pgrep NAME` does. */
const allProcesses = `${unknown} (processes)`;

function grep(call: Call): CommandResult {
  const { args, input, shell } = call;
  const [pattern = '', ...paths] = operandsOf(args);
  const output = () => {
    if (hasFlag(args, '-l -L --files-with-matches --files')) {
      const starts = paths.length > 0 ? paths : ['.'];
      const files = starts
        .flatMap((start) => pathsAtRisk(start, shell))
        .filter((it) => !it.isFolder);
      return [...files.map(({ word }) => word), `${starts[0]}/(other)`].join('\n');
    }
    if (paths.length > 0) return unknown;
    if (textOf(input) === allProcesses) return pattern.replace(/^\[(\w)\]/, '$1');
    const isExtended = call.program === 'rg' || hasFlag(args, '-E -P');
    const source = isExtended
      ? pattern
      : pattern.replace(/\\?[|()+?]/g, (it) => (it.length > 1 ? it.slice(1) : `\\${it}`));
    const isMatch = expressionMatcher(source, hasFlag(args, '-i') ? 'i' : '');
    if (!isMatch || pattern.includes(unknown)) return textOf(input);
    const isKept = (line: string) =>
      /…|\(other\)|\*/.test(line) || isMatch(line) !== hasFlag(args, '-v');
    return linesOf(input).filter(isKept).join('\n');
  };
  return { output };
}

function list({ args, shell }: Call): CommandResult {
  const { around } = shell.analysis;
  const words = operandsOf(args);
  const output = () => {
    if (shell.place !== 'here') return unknown;
    const names = (words.length > 0 ? words : ['.']).flatMap((word) => {
      const path = pathOf(word, shell);
      if (hasFlag(args, '-d') || around.facts(path)?.type !== 'folder') return word;
      return around.list(path).filter((name) => hasFlag(args, '-a -A') || !name.startsWith('.'));
    });
    return names.join('\n');
  };
  return { output };
}

const passOn = ({ input }: Call): CommandResult => ({ output: input });
const firstOperand = ({ args }: Call) => operandsOf(args)[0] ?? '';
const absolute = (call: Call) => printing(pathOf(firstOperand(call), call.shell));

const builtins: Record<string, (call: Call) => CommandResult> = {
  cd: changeFolder,
  pushd: changeFolder,
  popd: (call) => changeFolder({ ...call, args: ['-'] }),
  pwd: ({ shell }) => printing(shell.cwd),
  test: (call) => ({ succeeds: testResult(call.args, call) }),
  '[': (call) => ({ succeeds: testResult(call.args.slice(0, -1), call) }),
  ':': () => printing(''),
  true: () => printing(''),
  read: ({ args, shell }) => {
    for (const name of operandsOf(args)) shell.variables.set(name, [unknown]);
    return {};
  },
  shift: ({ shell }) => {
    shell.variables.set('@', shell.variables.get('@')?.slice(1) ?? [unknown]);
    return {};
  },
  echo: ({ args }) =>
    printing(
      args
        .filter((arg) => !/^-[neE]+$/.test(arg))
        .join(' ')
        .replaceAll('\\n', '\n'),
    ),
  printf: ({ args: [format = '', ...values] }) => {
    const filled = (values.length > 0 ? values : ['']).map((it) => format.replace('%s', () => it));
    return printing(filled.join('').replace(/\\[n0]/g, '\n'));
  },
  cat: ({ args, shell, input }) => {
    const files = operandsOf(args);
    // Read now what an earlier part wrote, which a later one may write again.
    const earlier = files.map((file) => shell.analysis.written.get(pathOf(file, shell)));
    const read = (file: string, at: number) => {
      if (file === '/dev/null') return '';
      const isWrittenSince = shell.analysis.written.has(pathOf(file, shell));
      return earlier[at]?.() ?? (isWrittenSince ? unknown : contentOrName(file, shell));
    };
    return { output: files.length > 0 ? () => files.map(read).join('\n') : input };
  },
  mktemp: ({ args, shell }) => {
    const [template] = hasFlag(args, '-t') ? [] : operandsOf(args, '-p --suffix');
    const [folder = template ? shell.cwd : '/tmp'] = flagValues(args, '-p --tmpdir');
    return printing(posix.resolve(folder, template ?? `tmp.${shell.analysis.steps}`));
  },
  date: () => printing('0'),
  dirname: (call) => printing(posix.dirname(firstOperand(call))),
  basename: ({ args: [path = '', suffix] }) => printing(posix.basename(path, suffix)),
  realpath: absolute,
  readlink: absolute,
  // A name stands for the ids of its processes.
  pgrep: ({ args }) => printing(hasFlag(args, '-P -n -o') ? unknown : (args.at(-1) ?? '')),
  ps: ({ args }) => printing(hasFlag(args, '-p -g --pid --ppid') ? unknown : allProcesses),
  pidof: (call) => printing(firstOperand(call)),
  ls: list,
  grep,
  rg: grep,
  sort: passOn,
  uniq: passOn,
  head: passOn,
  tail: passOn,
  tr: passOn,
};

const { commands, marks, wrappers } = guardRules;
const aliases: Record<string, string> = guardRules.aliases;

const handlers: Record<string, (call: Call) => CommandResult | undefined> = {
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

function followWrapper(call: Call): CommandResult | undefined {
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
    const inner = subshell(shell, {
      context,
      ...(moves && { place: place as Shell['place'], cwd: unknown }),
    });
    // One word is a whole line, and ssh joins all its words into one for the other side's shell.
    if (place !== 'server' && words.length > 1) return shell.analysis.command(words, inner, input);
    return words.length > 0
      ? shell.analysis.script(words.join(' '), inner, input)
      : shell.analysis.script(input?.() ?? '', inner);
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
    const isIn = (mark: string) => isMarked(call, mark as Mark);
    if (only.every(isIn) && !except.some(isIn)) block(call, kind, does, instead);
  }
  return isKnown;
}

/** A script, or a program that no rule knows. */
function judgeUnknownProgram(call: Call): void {
  const { path, args, shell } = call;
  const isPath = (word: string) => shell.analysis.around.facts(pathOf(word, shell));
  const firstFlag = args.findIndex(isFlag);
  const words = (firstFlag < 0 ? args : args.slice(0, firstFlag)).slice(0, 3);
  const verbs = words.filter((word) => /^[\w:-]+$/.test(word) && !isPath(word));
  const before = shell.analysis.findings.length;
  if (path.includes('/')) followScriptFile(call, path, args);
  if (shell.analysis.findings.length > before) return;
  judgeName(call, [posix.basename(path), ...verbs].join(' '));
}

function judgeCall(call: Call): CommandResult {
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
  } else if (!isKnown || call.path.endsWith('.sh')) judgeUnknownProgram(call);
  return {};
}

export function followCommand(
  words: readonly string[],
  outer: Shell,
  input?: Stream,
): CommandResult {
  const { analysis } = outer;
  if (++analysis.steps > limits.steps) throw new Error('it runs too many commands');
  if (outer.depth > limits.depth) throw new Error('its scripts nest too deeply');
  const start = words.findIndex((word) => !/^\w+=/.test(word));
  const [path, ...given] = start < 0 ? [] : words.slice(start);
  if (!path) return {};
  const context = [...outer.context, ...words.slice(0, start)];
  const shell = start > 0 ? { ...outer, context } : outer;

  const call: Call = { ...named(path, given), path, shell, input };
  analysis.programs.add(call.program);
  const isNamedBy = (pattern: string) => matches(normalised(pattern), call);
  const before = analysis.findings.length;
  const outcome = judgeCall(call);
  const own = analysis.own.block.find(isNamedBy);
  if (own && !isDryRun(call)) {
    block(call, 'custom', `matches the rule "${own}" in guard.hold`, 'Leave it to the user.');
  }
  if (analysis.own.pass.some(isNamedBy)) analysis.findings.length = before;
  return outcome;
}

/** The words by which a config file could name this program. */
export const spellingsOf = (program: string): string[] => [
  program,
  ...Object.keys(aliases).filter((alias) => aliases[alias]?.split(' ')[0] === program),
];
