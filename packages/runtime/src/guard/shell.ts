// Follows a command line through its lists, pipes, branches, loops and redirections.
import { formatCount, messageOf } from '@advisor-kit/core';
import { guardRules } from '@advisor-kit/core/rules/guard';
import {
  type Assignment,
  type Command,
  forEachChild,
  parse,
  type Redirection,
  type SyntaxNode,
  type TestExpression,
  type While,
  type Word,
} from 'unbash';
import {
  type Analysis,
  type Call,
  type CommandResult,
  expressionOf,
  type Finding,
  globMatcher,
  limits,
  linesOf,
  type OwnRules,
  operandsOf,
  type Shell,
  type Stream,
  type Surroundings,
  subshell,
  textOf,
  unknown,
} from './call.js';
import { contentOrName, judgePath, pathOf } from './losses.js';
import { followCommand, testResult } from './programs.js';
import { expandText, expandWord, type Substitute } from './words.js';

const substitute: Substitute = (script, shell) => follow(script, subshell(shell));
const wordsOf = (word: Word, shell: Shell) => expandWord(word, shell, substitute);
const textIn = (word: Word, shell: Shell) => expandText(word, shell, substitute);

/** Sets the variable, and returns the assignment as one word. */
function assign({ name, value, append }: Assignment, shell: Shell): string {
  const values =
    value.type === 'ArrayValue'
      ? value.elements.flatMap((word) => wordsOf(word, shell))
      : [textIn(value, shell)];
  shell.variables.set(name, [...((append && shell.variables.get(name)) || []), ...values]);
  return `${name}=${values.join(' ')}`;
}

function inputOf(redirects: readonly Redirection[], shell: Shell, piped?: Stream) {
  let input = piped;
  for (const redirect of redirects) {
    let text: string | undefined;
    if (redirect.type === 'HereDoc') {
      text = expandText(
        { ...redirect.body, parts: redirect.body.parts, value: redirect.body.text },
        shell,
        substitute,
      );
    } else if (redirect.target && redirect.operator.startsWith('<')) {
      const word = textIn(redirect.target, shell);
      text = redirect.type === 'HereString' ? word : contentOrName(word, shell);
    }
    if (text !== undefined) input = () => text;
  }
  return input;
}

/** Judges the files that a command's output replaces, and remembers what they then hold. */
function redirectOutput(
  redirects: readonly Redirection[],
  words: readonly string[],
  shell: Shell,
  { output }: CommandResult,
): void {
  const { written, filtered } = shell.analysis;
  for (const redirect of redirects) {
    if (redirect.type !== 'Redirect' || !redirect.target) continue;
    if (!redirect.operator.includes('>') || redirect.operator === '<>') continue;
    const word = textIn(redirect.target, shell);
    if (/^(?:\d+|-|\/dev\/null)$/.test(word)) continue;

    const [path = '', ...args] = [...words.slice(0, 4), '>', word];
    const call: Call = { program: '>', path, args, shell };
    if (redirect.operator.endsWith('>>')) {
      judgePath(call, word, 'edit');
      continue;
    }
    const file = pathOf(word, shell);
    const named = words.slice(1).map((it) => pathOf(it.replace(/^[\w~^/-]*:/, ''), shell));
    // The shell empties the file before the command can read it, and `git show` brings an old one.
    const isEmptied =
      words.length === 0 || /^(?::|true|echo(?: -n)? ?|cat \/dev\/null)$/.test(words.join(' '));
    const isUndone = named.includes(file) && !/^(?:echo|printf)$/.test(path);
    judgePath(call, word, isEmptied || isUndone ? 'empty' : 'rewrite');
    for (const source of named) filtered.add(source);
    if (output) written.set(file, output);
  }
}

function followSimple(node: Command, shell: Shell, piped?: Stream): CommandResult {
  const own = node.name ? { ...shell, variables: new Map(shell.variables) } : shell;
  const assigned = node.prefix.flatMap((it) => (it.type === 'Assignment' ? assign(it, own) : []));
  const words = [...(node.name ? [node.name] : []), ...node.args].flatMap((it) =>
    it.type === 'Assignment' ? assign(it, shell) : wordsOf(it, shell),
  );
  const input = inputOf(node.redirects, shell, piped);
  const [name = '', ...args] = words;
  const body = shell.functions.get(name);
  let outcome: CommandResult = {};
  if (name === 'export') shell.context = [...shell.context, ...args];
  else if (body) {
    const inner = subshell(shell);
    outcome = follow(body, { ...inner, variables: inner.variables.set('@', args) }, input);
  } else if (!/^(?:local|declare|readonly)$/.test(name)) {
    // A variable's name can say what its value would, as in $PROD_DATABASE_URL.
    const written = [...node.prefix.filter((it) => it.type === 'Assignment'), ...node.args];
    const names = written.flatMap(({ text }) => /(?:^|=)"?\$\{?(\w+)\}?"?$/.exec(text)?.[1] ?? []);
    const addresses = names.filter((it) => /URL|URI|DSN|HOST|DB/.test(it));
    const context = [...shell.context, ...assigned, ...addresses];
    const isPlain = context.length === shell.context.length;
    outcome = followCommand(words, isPlain ? shell : { ...own, context }, input);
  }
  redirectOutput(node.redirects, words, shell, outcome);
  return outcome;
}

function followWhile({ clause, body }: While, shell: Shell, input?: Stream): void {
  const first = clause.commands[0]?.command;
  const reads = first?.type === 'Command' && first.name?.value === 'read';
  if (!reads) follow(clause, shell);
  const names = reads
    ? operandsOf(
        first.args.map(({ text }) => text),
        '-d',
      )
    : [];
  for (const line of reads ? linesOf(input) : ['']) {
    for (const name of names) shell.variables.set(name, [names.length > 1 ? unknown : line]);
    follow(body, shell);
  }
}

function testWords(test: TestExpression, shell: Shell): string[] {
  if (test.type === 'TestUnary') return [test.operator, textIn(test.operand, shell)];
  if (test.type === 'TestNot') return ['!', ...testWords(test.operand, shell)];
  if (test.type !== 'TestBinary') return [unknown];
  return [textIn(test.left, shell), test.operator, textIn(test.right, shell)];
}

/** A `cd` that fails, with no `&&` after it, leaves the next command where it was. */
function followStatement(node: SyntaxNode, shell: Shell, input?: Stream): CommandResult {
  const { cwd, analysis, place } = shell;
  const outcome = follow(node, shell, input);
  const nothingRan = analysis.programs.size === 1 && node.type === 'Command' && place === 'here';
  if (nothingRan && !shell.cwd.includes(unknown) && !analysis.around.facts(shell.cwd))
    shell.cwd = cwd;
  return outcome;
}

function follow(node: SyntaxNode, shell: Shell, input?: Stream): CommandResult {
  if (++shell.analysis.steps > limits.steps) throw new Error('it runs too many commands');
  switch (node.type) {
    case 'Script':
    case 'CompoundList': {
      const outcomes = node.commands.map(({ command }) => followStatement(command, shell, input));
      const output = () => outcomes.map((it) => textOf(it.output)).join('\n');
      return { succeeds: outcomes.at(-1)?.succeeds, output };
    }
    case 'Command':
      return followSimple(node, shell, input);
    case 'Pipeline': {
      let last: CommandResult = { output: input };
      for (const [at, command] of node.commands.entries()) {
        const piped = at === 0 ? input : (last.output ?? (() => unknown));
        last = follow(command, node.commands.length > 1 ? { ...shell } : shell, piped);
      }
      const isNegated = node.prefixes.some(({ type }) => type === 'Negation');
      return isNegated && last.succeeds !== undefined ? { succeeds: !last.succeeds } : last;
    }
    case 'AndOr': {
      let last: CommandResult = {};
      for (const [at, command] of node.commands.entries()) {
        const needs = node.operators[at - 1] === '&&';
        if (at > 0 && last.succeeds === !needs) continue;
        const wasSure = at === 0 || last.succeeds !== undefined;
        const next = follow(command, shell, input);
        last = wasSure ? next : { output: needs ? next.output : last.output };
      }
      return last;
    }
    case 'Redirected': {
      const outcome = follow(node.command, shell, inputOf(node.redirects, shell, input));
      redirectOutput(node.redirects, [unknown], shell, outcome);
      return outcome;
    }
    case 'Subshell':
      return follow(node.body, subshell(shell), input);
    case 'BraceGroup':
      return follow(node.body, shell, input);
    case 'If':
      for (const branch of [node, ...node.elif]) {
        const { succeeds } = follow(branch.clause, shell, input);
        if (succeeds !== false) follow(branch.then, shell, input);
        if (succeeds) return {};
      }
      if (node.else) follow(node.else, shell, input);
      return {};
    case 'For':
    case 'Select': {
      const listed = node.wordlist?.flatMap((word) => wordsOf(word, shell));
      for (const value of listed ?? shell.variables.get('@') ?? [unknown]) {
        shell.variables.set(node.name.value, [value]);
        follow(node.body, shell, input);
      }
      return {};
    }
    case 'While':
      followWhile(node, shell, input);
      return {};
    case 'Case': {
      const word = textIn(node.word, shell);
      const chosen = node.items.find((it) =>
        globMatcher(it.pattern.map(({ value }) => value))(word),
      );
      for (const item of node.items) {
        if (item === chosen || word.includes(unknown)) follow(item.body, shell, input);
      }
      return {};
    }
    case 'Function':
      shell.functions.set(node.name.value, node.body);
      return {};
    case 'TestCommand':
      return { succeeds: testResult(testWords(node.expression, shell), { shell }) };
    default:
      forEachChild(node, (child) => follow(child, shell));
      return {};
  }
}

/** A shell runs the lines before a syntax error, so the parser's partial tree is followed too. */
function followScript(text: string, shell: Shell, input?: Stream): CommandResult {
  if (shell.depth > limits.depth) throw new Error('its scripts nest too deeply');
  const script = parse(text);
  if (script.errors?.some(({ message }) => /nesting/i.test(message))) {
    throw new Error('it nests too deeply');
  }
  return follow(script, shell, input);
}

export interface Judgement {
  /** Empty when the command may run. */
  findings: Finding[];
  /** Every program that it would start, as far as that can be told. */
  programs: string[];
  /** Why the command could be judged only by its risky words. */
  failure?: string;
}

/** For a command that could not be followed: blocked if it has a risky word, and allowed if not. */
export function judgeByKeywords(command: string, failure: string): Judgement {
  const finding = {
    kind: 'irreversible',
    reason: `The command looks risky, and the guard could not judge it: ${failure}.`,
    instead: 'Split it into short, plain commands.',
  };
  return {
    findings: expressionOf(guardRules.looksRisky).test(command) ? [finding] : [],
    programs: [],
    failure,
  };
}

/** What the command line would destroy. No part of it is run. */
export function judgeCommand(
  command: string,
  around: Surroundings,
  own: OwnRules = { block: [], pass: [] },
): Judgement {
  if (command.length > limits.commandLength) {
    const reason = `The command is longer than the ${formatCount(limits.commandLength)} characters that the guard reads.`;
    const instead = 'Write long text with your file tool, and run a short command.';
    return { findings: [{ kind: 'irreversible', reason, instead }], programs: [] };
  }
  const analysis: Analysis = {
    around,
    own,
    findings: [],
    programs: new Set(),
    steps: 0,
    copies: [],
    gone: new Set(),
    filtered: new Set(),
    written: new Map(),
    git: { saved: new Set() },
    script: followScript,
    command: followCommand,
  };
  let unfinished: Judgement | undefined;
  try {
    followScript(command, {
      analysis,
      cwd: around.cwd,
      variables: new Map(),
      functions: new Map(),
      place: 'here',
      context: [],
      inFile: false,
      depth: 0,
    });
  } catch (error) {
    unfinished = judgeByKeywords(command, messageOf(error));
  }
  const findings = [...analysis.findings, ...(unfinished?.findings ?? [])];
  return {
    findings: findings.filter(({ kind }) => !own.pass.includes(kind)),
    programs: [...analysis.programs],
    failure: unfinished?.failure,
  };
}
