// What the guard knows while it follows a command line, and how it reads one call's flags and
// matches the call against the rules' patterns.
import { guardRules } from '@advisor-kit/core/rules/guard';
import type { Function as ShellFunction } from 'unbash';

export const limits = {
  /** A longer command is blocked unread. */
  commandLength: 100_000,
  /** Of a script, a Makefile or an SQL file that a command runs. */
  fileBytes: 262_144,
  /** Commands followed for one line, loops included, and scripts within scripts. */
  steps: 20_000,
  depth: 24,
  /** Paths that one glob or one search stands for. */
  paths: 2000,
};

/** Stands in a word for a part that only running something could tell. Patterns can name it. */
export const unknown = '…';

/** Starts the output of `git archive`. The files that unpacking it could set back follow. */
export const gitArchive = '(an archive of a commit)';

export interface FileFacts {
  type: 'file' | 'folder' | 'link';
  size: number;
  executable: boolean;
  /** Made, or last written, since the conversation began. */
  madeLately: boolean;
  changedLately: boolean;
}

/** A file, or a whole folder, of which git's last commit has no copy. */
export interface Unsaved {
  path: string;
  /** `staged`: the edit is in the index, and nothing was changed after that. */
  state: 'edited' | 'staged' | 'untracked' | 'ignored';
  /** A merge has left it unresolved. */
  isConflicted?: boolean;
}

/** Never the command's own flags, of which one could switch the dry run off. */
export interface CleanOptions {
  flags: readonly ('-d' | '-x' | '-X' | '-f')[];
  excluded: readonly string[];
  paths: readonly string[];
}

/** The questions to the file system and to git. Paths are absolute. Asking changes nothing. */
export interface Surroundings {
  cwd: string;
  home: string;
  /** The top of the work tree around `cwd`, or `cwd` itself. */
  project: string;
  env: Readonly<Record<string, string | undefined>>;
  facts(path: string): FileFacts | undefined;
  list(folder: string): string[];
  /** Undefined unless it is a regular file within the size limit. */
  read(path: string): string | undefined;
  /** With links followed, as far as the path exists. */
  realPath(path: string): string;
  /** The top of the work tree around the path. */
  treeOf(path: string): string | undefined;
  /** Whether it is the project's work tree, or another of the same repository. */
  isOwnTree(tree: string): boolean;
  unsaved(tree: string): Unsaved[];
  branch(tree: string): string | undefined;
  defaultBranch(tree: string): string | undefined;
  /** Commits that only this branch, or any one branch, has. Those that `kept` reaches are safe. */
  commitsOnlyOn(tree: string, branch: string | undefined, kept?: string): number;
  stashes(tree: string): number;
  /** What `git clean` would remove, by git's own dry run. */
  cleaned(cwd: string, how: CleanOptions): string[];
  alias(tree: string, name: string): string | undefined;
  /** Whether `theirs` has a change by someone else that `ours` lacks. */
  hasOthersWork(tree: string, ours: string, theirs: string): boolean;
}

export interface Finding {
  /** What `--allow` calls it. */
  kind: string;
  /** What would be lost, as a sentence. */
  reason: string;
  /** A safer way. */
  instead: string;
}

/** Rules of the user and the project: patterns to block, and patterns or kinds to let pass. */
export interface OwnRules {
  block: readonly string[];
  pass: readonly string[];
}

/** What a command would come to, where that is known without running it. */
export interface CommandResult {
  succeeds?: boolean;
  /** Worked out only when something reads it, as it may need git. */
  output?: Stream;
}
export type Stream = () => string;

/** Shared by every part of one command line. */
export interface Analysis {
  around: Surroundings;
  own: OwnRules;
  findings: Finding[];
  programs: Set<string>;
  steps: number;
  /** What earlier parts copied or moved. Losing a source loses nothing while its copy lasts. */
  copies: { source: string; destination: string }[];
  /** Paths that earlier parts deleted, moved or overwrote. */
  gone: Set<string>;
  /** Paths that an earlier part read into another file, which may now replace them. */
  filtered: Set<string>;
  written: Map<string, Stream>;
  /** What earlier git commands did. */
  git: {
    saved: Set<Unsaved['state']>;
    added?: boolean;
    stash?: 'made' | 'applied';
    on?: string;
    /** A new branch keeps the commits of HEAD. */
    branched?: boolean;
    /** A hard reset has moved the branch. */
    rewound?: boolean;
  };
  /** Follow a nested script or command. Given here, so that the files need not import each other. */
  script(text: string, shell: Shell, input?: Stream): CommandResult;
  command(words: readonly string[], shell: Shell, input?: Stream): CommandResult;
}

export interface Shell {
  analysis: Analysis;
  cwd: string;
  variables: Map<string, readonly string[]>;
  functions: Map<string, ShellFunction['body']>;
  /** Elsewhere, the files here say nothing. A `throwaway` container has none worth keeping. */
  place: 'here' | 'server' | 'container' | 'throwaway';
  /** Variables and wrappers' arguments, which may say that the target is live or a test. */
  context: readonly string[];
  /** In a script that was read from a file, where what can't be worked out is trusted. */
  inFile: boolean;
  depth: number;
}

export interface Call {
  /** Without folder, version or extension. */
  program: string;
  /** As it was written. */
  path: string;
  args: readonly string[];
  shell: Shell;
  input?: Stream;
}

export const subshell = (shell: Shell, changes: Partial<Shell> = {}): Shell => ({
  ...shell,
  variables: new Map(shell.variables),
  depth: shell.depth + 1,
  ...changes,
});

export const textOf = (stream: Stream | undefined): string => stream?.() ?? unknown;

/** Unknown lines may be many, which two marks say. */
export const linesOf = (stream: Stream | undefined): string[] =>
  textOf(stream)
    .split('\n')
    .filter(Boolean)
    .map((line) => (line === unknown ? unknown.repeat(2) : line));

export const printing = (text: string): CommandResult => ({ output: () => text });

/** Records that the call would do harm. `does` completes a sentence that starts with the call. */
export function block(call: Call, kind: string, does: string, instead: string): void {
  const line = [call.path, ...call.args].join(' ').replace(/\s+/g, ' ').trim();
  // Cut between words, as half a secret would not be recognised and redacted.
  const shown = line.length > 100 ? line.slice(0, 99).replace(/\S*$/, '…') : line;
  call.shell.analysis.findings.push({ kind, reason: `\`${shown}\` ${does}.`, instead });
}

const escaped = (text: string) => text.replace(/[.+^${}()|\\]/g, '\\$&');

/** A shell glob as the source of a regular expression. */
const globSource = (glob: string, any: string): string =>
  glob.replace(/\[[!^]?[\w.-]+\]|\*+|[^*[]+|\[/g, (part) => {
    if (part.startsWith('*')) return `${any}*`;
    if (part === '[') return '\\[';
    return part.startsWith('[') ? part.replace('[!', '[^') : escaped(part).replaceAll('?', any);
  });

/** Matches a whole text against any of the globs, in which `*` also crosses a slash. */
export function globMatcher(globs: readonly string[], flags = ''): (text: string) => boolean {
  let expression: RegExp | undefined;
  return (text) => {
    try {
      expression ??= new RegExp(
        `^(?:${globs.map((glob) => globSource(glob, '[^]')).join('|')})$`,
        flags,
      );
    } catch {
      // A range such as [z-a] matches nothing in a shell either.
      return false;
    }
    return expression.test(text);
  };
}

/** For a regular expression in a command. Undefined where JavaScript can't read it. */
export function expressionMatcher(source: string, flags = '') {
  try {
    const expression = new RegExp(source, flags);
    return (text: string) => expression.test(text);
  } catch {
    return undefined;
  }
}

const expressions = new Map<string, RegExp>();

/** A rule's regular expression, compiled on first use. */
export function expressionOf(source: string, flags = 'i'): RegExp {
  const known = expressions.get(flags + source) ?? new RegExp(source, flags);
  expressions.set(flags + source, known);
  return known;
}

export const isFlag = (word: string): boolean => word.length > 1 && word.startsWith('-');

const beforeDashes = (args: readonly string[]) =>
  args.includes('--') ? args.slice(0, args.indexOf('--')) : args;

/** `names` are parted by spaces. A one-letter flag is also found in a cluster, such as `-rf`. */
export function hasFlag(args: readonly string[], names: string): boolean {
  return names.split(' ').some((name) =>
    beforeDashes(args).some((arg) => {
      if (name.endsWith('*')) return arg.startsWith(name.slice(0, -1));
      if (arg === name || (arg.startsWith(`${name}=`) && !arg.endsWith('=false'))) return true;
      return name.length === 2 && /^-[a-zA-Z0-9]{2,6}$/.test(arg) && arg.includes(name.charAt(1));
    }),
  );
}

/** The values of these flags, written as `-f x`, `-fx`, `-qf x` or `--file=x`. */
export function flagValues(args: readonly string[], names: string): string[] {
  return args.flatMap((arg, index) =>
    names.split(' ').flatMap((name) => {
      if (arg === name) return args[index + 1] ?? [];
      if (arg.startsWith(`${name}=`)) return arg.slice(name.length + 1);
      if (name.length !== 2) return [];
      if (arg.startsWith(name)) return arg.slice(2);
      const endsCluster = /^-[a-zA-Z]{2,6}$/.test(arg) && arg.endsWith(name.charAt(1));
      return endsCluster ? (args[index + 1] ?? []) : [];
    }),
  );
}

/** The arguments that are neither a flag nor the value of one of the `valued` flags. */
export function operandsOf(args: readonly string[], valued = ''): string[] {
  const head = beforeDashes(args);
  const names = valued.split(' ');
  const operands = head.filter((arg, at) => !isFlag(arg) && !names.includes(head[at - 1] ?? ' '));
  return [...operands, ...args.slice(head.length + 1)];
}

/** The arguments from the first operand on: flags after it are not this program's. */
export function fromFirstOperand(args: readonly string[], valued = ''): string[] {
  const names = valued.split(' ');
  let at = 0;
  for (let arg = args[0]; arg !== undefined && isFlag(arg); arg = args[at]) {
    at += names.includes(arg) ? 2 : 1;
    if (arg === '--') break;
  }
  return args.slice(at);
}

const lists: Record<string, string> = guardRules.lists;

const withLists = (text: string) =>
  text.includes('{') ? text.replace(/\{(\w+)\}/g, (all, name) => lists[name] ?? all) : text;

const isAmong = (word: string, choices: string) => `|${choices}|`.includes(`|${word}|`);

export const isListed = (program: string, list: string): boolean =>
  isAmong(program, lists[list] ?? '');

/** The name by which the rules know a program: `./node_modules/.bin/Vercel@latest` is `vercel`. */
export function programName(path: string): string {
  const name = /^@([\w-]+)\/cli\b/.exec(path)?.[1] ?? path.slice(path.lastIndexOf('/') + 1);
  return name
    .toLowerCase()
    .replace(/@.*|\.(?:exe|cmd|sh)$|(?<=^python|^pypy)[\d.]+$|(?<=^mkfs)\..*/, '')
    .replace(/(?<!^redis|^valkey)-cli$/, '');
}

export function namesProgram(pattern: string, program: string): boolean {
  if (pattern.startsWith('{')) return isListed(program, pattern.slice(1, pattern.indexOf('}')));
  return pattern.includes(program) && isAmong(program, pattern.split(' ', 1)[0] ?? '');
}

function fits(choices: string, word: string): boolean {
  const text = word.toLowerCase();
  // Compiling a glob is dear, and its fixed parts rule out nearly every word.
  return choices
    .toLowerCase()
    .split('|')
    .some(
      (glob) =>
        glob.split('*').every((part) => text.includes(part)) &&
        (glob === text || (glob.includes('*') && globMatcher([glob])(text))),
    );
}

function hasToken(token: string, args: readonly string[]): boolean {
  if (!isFlag(token)) return args.some((arg) => fits(token.replace(/^~/, ''), arg));
  return token.split('|').some((choice) => {
    const [name = '', value] = choice.split('=');
    if (value === undefined) return hasFlag(args, name);
    return flagValues(args, name).some((given) => fits(value, given));
  });
}

/**
 * Finds the words among the operands, in order and with none between them. Which flags take a
 * value is not known, so an operand that follows a flag may be passed over.
 */
function findWords(words: readonly string[], args: readonly string[], from: number): number {
  const [word, ...rest] = words;
  if (word === undefined) return from;
  const skips = word === '...';
  const [wanted = '*', ...later] = skips ? rest : words;
  for (let at = from; at < args.length && args[at] !== '--'; at++) {
    const arg = args[at] ?? '';
    if (isFlag(arg)) continue;
    const end = wanted !== '$' && fits(wanted, arg) ? findWords(later, args, at + 1) : -1;
    if (end >= 0) return end;
    if (!skips && !/^-[^=]+$/.test(args[at - 1] ?? '')) return -1;
  }
  return wanted === '$' ? args.length : -1;
}

/** Where the call's arguments go on after the pattern's words, or -1 if it does not match. */
export function matchEnd(pattern: string, { program, args }: Pick<Call, 'program' | 'args'>) {
  if (!namesProgram(pattern, program)) return -1;
  const tokens = withLists(pattern).split(' ').slice(1);
  const isWord = (token: string) => !/^[-!~]/.test(token);
  const end = findWords(tokens.filter(isWord), args, 0);
  const isMet = (token: string) =>
    token.startsWith('!') ? !hasToken(token.slice(1), args) : hasToken(token, args);
  return end >= 0 && tokens.every((token) => isWord(token) || isMet(token)) ? end : -1;
}

export const matches = (pattern: string, call: Call): boolean => matchEnd(pattern, call) >= 0;

export type Mark = 'live' | 'remote' | 'test' | 'local' | 'server';

/** Whether the call's arguments or context say so of its target. What is live is remote too. */
export function isMarked(call: Call, mark: Mark): boolean {
  const onServer = call.shell.place === 'server';
  if (mark === 'server' || onServer) return onServer && mark !== 'test' && mark !== 'local';
  // Words with spaces are messages, queries or code, not the name of a target.
  const words = [...call.shell.context, ...call.args].filter((word) => !/\s/.test(word));
  const says = (name: typeof mark) =>
    words.some((word) => expressionOf(guardRules.marks[name]).test(word));
  if (mark === 'remote') return says('live') || (says('remote') && !says('test'));
  return mark === 'live' ? says('live') : says(mark) && !says('live');
}
