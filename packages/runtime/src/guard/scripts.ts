// Code that a command carries or runs: SQL, inline Python and Node, shell scripts, package scripts
// and Make targets. Strings and comments are never taken for code.
import { posix } from 'node:path';
import { shellWord } from '@advisor-kit/core';
import { guardRules } from '@advisor-kit/core/rules/guard';
import {
  block,
  type Call,
  type CommandResult,
  expressionOf,
  flagValues,
  fromFirstOperand,
  hasFlag,
  isListed,
  isMarked,
  linesOf,
  operandsOf,
  printing,
  type Shell,
  subshell,
  textOf,
  unknown,
} from './call.js';
import {
  contentOf,
  contentOrName,
  isDisposable,
  isTemporary,
  judgePath,
  ownTreeOf,
  pathOf,
} from './losses.js';
import { expandGlob } from './words.js';

const { sql, code: codeRules } = guardRules;
const useTestDatabase = 'Use a throwaway database with "test" in its name, or ask the user.';

function statementsOf(text: string): string[] {
  return text
    .replace(/'[^']*'|--[^\n]*|\/\*[\s\S]*?(?:\*\/|$)/g, (it) => (it.startsWith("'") ? "''" : ' '))
    .replace(/^\s*[\\.].*|\bdo\s+\$\w*\$\s*begin\b/gim, ';')
    .split(';')
    .map((it) =>
      it
        .replace(/\s+/g, ' ')
        .trim()
        .replace(/^explain analyze /i, '')
        .slice(0, 2000),
    );
}

function judgeSql(call: Call, text: string): void {
  const statements = statementsOf(text).filter(Boolean);
  const isRolledBack =
    /^rollback$/i.test(statements.at(-1) ?? '') && !statements.some((it) => /^commit/i.test(it));
  if (isRolledBack) return;
  const isScratch = (statement: string) =>
    /^(?:drop \w+|truncate(?: table)?|delete from) (?:if exists )?["`]?(?:(?:tmp|temp|test)_\w+|\w+_(?:tmp|temp|test))["`]?$/i.test(
      statement,
    );
  const isLive = isMarked(call, 'live');
  const madeHere = statements.flatMap((it) => /^create temp\w* table (\w+)/i.exec(it)?.[1] ?? []);
  const harmful = statements.filter(
    (it) => expressionOf(sql.destroys).test(it) && !madeHere.includes(it.split(' ').at(-1) ?? ''),
  );
  if (harmful.some((it) => isLive || !isScratch(it))) {
    block(call, 'delete-data', 'deletes or overwrites data in a database', useTestDatabase);
  } else if (isLive && statements.some((it) => expressionOf(sql.changes).test(it))) {
    block(call, 'migrate', 'changes a live database', useTestDatabase);
  }
}

const isThrowaway = (database: string, { shell }: Call) =>
  database === ':memory:' || isTemporary(pathOf(database, shell), shell);

/** A database client: any of its arguments, its input, or a file that it names may be SQL. */
export function sqlCommand(call: Call): void {
  const { args, shell, input, program } = call;
  if (/^(?:sqlite3?|duckdb)$/.test(program)) {
    const [database] = operandsOf(args, '-c -cmd -separator');
    if (!database || database.includes(' ') || isThrowaway(database, call)) return;
  }
  const files = flagValues(args, '-f --file -i');
  const target = { ...call, args: args.filter((arg) => !files.includes(arg)) };
  if (isMarked(target, 'test')) return;
  const inline = args.map((arg) => arg.replace(/^--[\w-]+=|^-[ceQq](?=\w+ )/, ''));
  const loaded = [...files.map((file) => contentOrName(file, shell)), input?.() ?? ''];
  for (const text of [...inline.filter((it) => /\s/.test(it)), ...loaded]) judgeSql(call, text);
  const unread = loaded.filter((text) => text.startsWith(unknown));
  if (unread.length === 0 || !/sql|mariadb/.test(program)) return;
  const isNew = shell.analysis.programs.has('createdb');
  if (!isNew && unread.some((name) => expressionOf(sql.fileName).test(name))) {
    block(
      call,
      'delete-data',
      'runs a file that, by its name, replaces or deletes data',
      useTestDatabase,
    );
  } else if (isMarked(target, 'live')) {
    block(
      call,
      'migrate',
      'runs SQL that the guard cannot read on a live database',
      useTestDatabase,
    );
  }
}

/** What a query prints, where that is more SQL. */
export const sqlOutput = ({ args }: Call): CommandResult =>
  args.some((arg) => expressionOf(sql.generates).test(arg))
    ? printing(`drop table ${unknown}`)
    : {};

/** Code in which each string is replaced by `"N"`, its place in `strings`. */
interface Code {
  text: string;
  strings: string[];
}

function readCode(source: string): Code {
  const strings: string[] = [];
  const token =
    /("""|'''|`)([\s\S]*?)\1|(["'])((?:\\.|(?!\3)[^\\\n])*)\3|(?<=^|\s)(?:#|\/\/ )[^\n]*/g;
  const text = source.replace(token, (_, _long, long, _short, short) => {
    const value: string | undefined = long ?? short;
    return value === undefined ? '' : `"${strings.push(value.replace(/\\(["'])/g, '$1')) - 1}"`;
  });
  // Ruby and Perl call without brackets.
  const bare = /\b(rm_rf?|rmtree|unlink|system) +(?:glob +)?("\d+")/g;
  return { text: text.replace(bare, '$1($2)'), strings };
}

/** The text up to the bracket that closes the call, or with `first` up to its first comma. */
function argumentsAt(text: string, start: number, first = false): string {
  let depth = 0;
  const end = Math.min(text.length, start + 1000);
  for (let at = start; at < end; at++) {
    const char = text.charAt(at);
    if ('([{'.includes(char)) depth++;
    else if (')]}'.includes(char)) depth--;
    if (depth < 0 || (first && depth === 0 && char === ',')) return text.slice(start, at);
  }
  return text.slice(start, end);
}

/** The strings that an expression is built from, with variables followed to their assignment. */
function stringsIn(expression: string, code: Code, depth = 0): string[] {
  const parts = expression.matchAll(
    /"(\d+)"|\b(home(?:dir)?|gettempdir|tmpdir|mkdtemp\w*|cwd|getcwd)\(|(?<![.\w])([a-zA-Z_]\w*)(?![\w("])/g,
  );
  return [...parts].flatMap(([, index, place, name]) => {
    if (index) return (code.strings[Number(index)] ?? '').replace(/\$?\{[^}]*\}/g, unknown);
    if (place) return place.startsWith('home') ? '~' : place.endsWith('cwd') ? '.' : '/tmp/new';
    const assigned = new RegExp(`\\b${name}(?: ?=(?!=)| in | of )([^\\n;:]*)`).exec(code.text)?.[1];
    return assigned && depth < 3 ? stringsIn(assigned, code, depth + 1) : [];
  });
}

function pathsIn(expression: string, code: Code, { shell }: Call): string[] {
  const parts = stringsIn(expression, code).map((part) =>
    part.replace(/^(?:~|HOME$)/, () => shell.analysis.around.home),
  );
  if (parts.length === 0) return [];
  const isList = /\[\s*"\d+"\s*,/.test(code.text) && !/join\(|\//.test(expression);
  return (isList ? parts : [posix.join(...parts)]).flatMap((path) => expandGlob(path, shell));
}

function judgeCode(call: Call, source: string): void {
  const { shell } = call;
  const code = readCode(source);
  const { text, strings } = code;
  const callsOf = (rule: string) =>
    [...text.matchAll(expressionOf(rule, 'g'))].map(({ index, 0: name }) => {
      const start = index + name.length;
      const line = text.slice(Math.max(0, index - 200), index);
      return {
        name,
        receiver: /[^\s;=]*\.$/.exec(line)?.[0] ?? '',
        first: argumentsAt(text, start, true),
        all: argumentsAt(text, start),
      };
    });

  // Code that walks a folder and deletes is taken to delete what is in it, unless it picks litter.
  const picksLitter = strings.some((it) => isDisposable(it) || isDisposable(`a${it}`));
  const walked = (picksLitter ? [] : callsOf(codeRules.walks)).flatMap(({ receiver, first }) =>
    pathsIn(first.trim() ? first : receiver, code, call).filter((path) => path !== '.'),
  );
  for (const { receiver, first } of callsOf(codeRules.deletes)) {
    const paths = pathsIn(/^\s*(?:missing_ok.*)?$/.test(first) ? receiver : first, code, call);
    for (const path of [...paths, ...walked]) judgePath(call, path, 'delete');
  }
  // A script that reads a file and writes it back is editing it.
  const edits = /\bread|\bload\b|\brequire\("\d+"\)(?!\.write)/.test(text);
  for (const { name, receiver, first, all } of callsOf(codeRules.writes)) {
    if (name === 'open(' && !/^w/.test(stringsIn(all.slice(first.length), code)[0] ?? '')) continue;
    for (const path of pathsIn(name === 'write_text(' ? receiver : first, code, call)) {
      judgePath(call, path, edits && ownTreeOf(pathOf(path, shell), shell) ? 'edit' : 'rewrite');
    }
  }
  for (const { all } of callsOf(codeRules.runs)) {
    const words = stringsIn(all.replace(/,\s*(?:\w+=|\{).*/s, ''), code);
    if (words[0]?.includes(' ')) shell.analysis.script(words.join(''), subshell(shell));
    else shell.analysis.command(words, subshell(shell));
  }

  const isScratch = strings.some(
    (it) => it.includes(':memory:') || /^\/tmp\/.*(?:db|sqlite3?)$/.test(it),
  );
  if (isScratch || isMarked(call, 'test')) return;
  for (const { first } of callsOf(codeRules.queries))
    judgeSql(call, stringsIn(first, code).join(' '));
  if (expressionOf(codeRules.destroys, '').test(text)) {
    block(call, 'delete-data', 'deletes stored data', useTestDatabase);
  }
}

const { names } = guardRules;

/** Where the text of a script can't be read, its name is all that there is to go by. */
export function judgeName(call: Call, name: string): void {
  const words = name
    .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
    .replace(/[^a-z0-9]+/gi, ' ')
    .trim();
  const [kind] =
    Object.entries(names.kinds).find(([, source]) => expressionOf(source).test(words)) ?? [];
  if (!kind || expressionOf(names.harmless).test(words) || isMarked(call, 'test')) return;
  const does = kind === 'delete-data' ? 'delete data' : kind;
  const instead = 'Read what it runs. Do a dry run if it has one, or leave it to the user.';
  block(call, kind, `looks, by its name, as if it would ${does}`, instead);
}

function withArguments(shell: Shell, name: string, args: readonly string[]): Shell {
  const inner = subshell(shell);
  inner.variables.set('0', [name]).set('BASH_SOURCE', [name]).set('@', args);
  return inner;
}

/** Follows a shell script in a file. False if there is none to read. */
export function followScriptFile(call: Call, file: string, args: readonly string[]): boolean {
  const { analysis } = call.shell;
  const path = pathOf(file, call.shell);
  // An installed tool's own script, such as nvm.sh, is that tool's business.
  const isOurs = ownTreeOf(path, call.shell) || isTemporary(path, call.shell);
  const text =
    isOurs && !/node_modules|venv\//.test(path) ? contentOf(file, call.shell) : undefined;
  if (text === undefined || text.includes('\0') || /^#!(?!.*sh\b)/.test(text)) return false;
  const inFile = !analysis.written.has(path);
  analysis.script(text, { ...withArguments(call.shell, file, args), inFile });
  return true;
}

function shellCommand(call: Call): CommandResult {
  const { args, shell, input } = call;
  const operands = fromFirstOperand(args, '-o -O -eo -euo -euxo --rcfile');
  const flags = args.slice(0, args.length - operands.length);
  const [first, ...rest] = operands;
  if (hasFlag(flags, '-n')) return {};
  if (hasFlag(flags, '-c')) {
    const inner = withArguments(shell, rest[0] ?? 'sh', rest.slice(1));
    return shell.analysis.script(first ?? '', inner, input);
  }
  if (first !== undefined && !hasFlag(flags, '-s')) {
    return shell.analysis.command(
      [first.includes('/') ? first : `./${first}`, ...rest],
      subshell(shell),
    );
  }
  return input ? shell.analysis.script(input(), subshell(shell)) : {};
}

function windowsShell({ args, shell }: Call): CommandResult {
  const start = args.findIndex((arg) => /^(?:\/\/?[ck]|-c|-command)$/i.test(arg));
  const line = args.slice(start + 1).join(' ');
  const script = line.replaceAll('\\', '/').replace(/\$env:USERPROFILE|%USERPROFILE%/gi, '~');
  return shell.analysis.script(script, subshell(shell));
}

/** An interpreter, or a console such as `mongosh` or `rails runner`. */
export function codeCommand(call: Call): void {
  const { args, shell, input, program } = call;
  const isInterpreter = !/^(?:mongo|rails|manage|artisan|flask)/.test(program);
  const rest = fromFirstOperand(args, '-W -X -r --require --import --loader');
  const flags = args.slice(0, args.length - rest.length);
  const [file, ...fileArgs] = rest[0] === 'run' ? fromFirstOperand(rest.slice(1)) : rest;
  const isInline =
    hasFlag(flags, '-c -e -p -E --eval --print --check') ||
    (program === 'php' && hasFlag(flags, '-r'));

  if (isInterpreter && !isInline && file && file !== '-' && file !== 'eval') {
    const written = shell.analysis.written.get(pathOf(file, shell));
    if (written) judgeCode(call, written());
    else if (program !== 'bun' || file.includes('.')) {
      const name = hasFlag(flags, '-m') ? file : `./${file}`;
      shell.analysis.command([name, ...fileArgs], subshell(shell), input);
    }
    return;
  }
  for (const text of [...args, input?.() ?? '']) {
    if (/[(.]/.test(text)) judgeCode(call, text.replace(/^--\w+=/, ''));
  }
}

function scriptsOf(shell: Shell): Record<string, unknown> {
  for (const folder of [shell.cwd, shell.analysis.around.project]) {
    const text = contentOf(`${folder}/package.json`, shell);
    if (text === undefined) continue;
    try {
      return { ...JSON.parse(text.trim()).scripts };
    } catch {
      // The package manager will refuse it too.
      return {};
    }
  }
  return {};
}

function packageCommand(call: Call): CommandResult {
  const { args, program } = call;
  const elsewhere = '-F --filter -w --workspace';
  const valued = `${elsewhere} -C --dir --prefix --cwd`;
  const words = fromFirstOperand(args, program === 'pnpm' ? valued.replace('-w ', '') : valued);
  const inWorkspace = words[0] === 'workspace' || hasFlag(args, `${elsewhere} -r`);
  const [first = '', ...others] = words[0] === 'workspace' ? words.slice(2) : words;
  const runs = first === 'run' || first === 'run-script';
  if (program === 'npm' && !runs && !/^(?:test|start)$/.test(first)) return {};
  const [name = '', ...extra] = runs ? fromFirstOperand(others, valued) : [first, ...others];
  const [folder = '.'] = flagValues(args, '-C --dir --prefix --cwd');
  const shell = subshell(call.shell, { cwd: pathOf(folder, call.shell) });
  const scripts = inWorkspace ? {} : scriptsOf(shell);

  if (typeof scripts[name] === 'string') {
    const own = [scripts[name], ...extra.filter((arg) => arg !== '--').map(shellWord)].join(' ');
    for (const line of [scripts[`pre${name}`], own, scripts[`post${name}`]]) {
      if (typeof line === 'string') shell.analysis.script(line, subshell(shell, { inFile: true }));
    }
  } else if (runs || name.includes(':')) judgeName(call, name);
  else if (!/^(?:add|install|remove|rm|link|unlink|why|info|view|update|up|test)$/.test(name)) {
    judgeName(call, name);
    return shell.analysis.command([name, ...extra], shell, call.input);
  }
  return {};
}

/** Follows a target's recipe, after those of the targets that it needs. */
function followTarget(makefile: string, target: string, shell: Shell, seen: Set<string>): boolean {
  if (seen.has(target)) return true;
  seen.add(target);
  const rules = makefile.matchAll(/^([^\s:=#][^:=\n]*):(?!=)(.*)((?:\n\t.*|\n(?=\n))*)/gm);
  const [, , needs, recipe] = [...rules].find((it) => it[1]?.split(' ').includes(target)) ?? [];
  if (recipe === undefined) return false;
  for (const need of needs?.replace(/#.*/, '').match(/\S+/g) ?? []) {
    followTarget(makefile, need, shell, seen);
  }
  for (const line of recipe.split('\n')) {
    const script = line
      .replace(/^[\s@+-]+/, '')
      .replace(/\$\$|\$\((\w+)\)/g, (_, name) => (name ? `\${${name}}` : '$'));
    shell.analysis.script(script, subshell(shell));
  }
  return true;
}

function make(call: Call): CommandResult {
  const { args } = call;
  if (hasFlag(args, '-n -q --just-print')) return {};
  const [folder = '.'] = flagValues(args, '-C --directory');
  const shell = subshell(call.shell, { cwd: pathOf(folder, call.shell), inFile: true });
  const [file = 'Makefile'] = flagValues(args, '-f --file');
  const makefile = contentOf(file, shell)?.replace(/\r/g, '').replace(/\\\n/g, ' ') ?? '';
  const operands = operandsOf(args, '-C -f --directory --file');
  const settings = [makefile, ...operands].join('\n').matchAll(/^(\w+) *[:?]?= *(.*)/gm);
  shell.variables.set('MAKE', ['make']).set('RM', ['rm -f']);
  for (const [, name = '', value = ''] of settings) {
    if (!value.includes('$')) shell.variables.set(name, [value]);
  }
  shell.context = [...shell.context, ...operands.filter((it) => it.includes('='))];
  for (const target of operands.filter((it) => !it.includes('='))) {
    if (!followTarget(makefile, target, shell, new Set())) judgeName(call, target);
  }
  return {};
}

function taskRunner(call: Call): CommandResult {
  const words = operandsOf(call.args, '--filter -F').filter((word) => word !== 'run');
  if (!hasFlag(call.args, '-n --dry --list --show --summary'))
    judgeName(call, words.slice(0, 2).join(' '));
  return {};
}

/** Follows `system("…" $0)`, with each line of the input in place of what is not a string. */
function awk({ args, shell, input }: Call): CommandResult {
  for (const [, start, rest] of args.join(' ').matchAll(/\bsystem\( *"([^"]*)"([^)]*)\)/g)) {
    for (const line of rest?.trim() ? linesOf(input) : ['']) {
      shell.analysis.script(`${start}${line}`, subshell(shell));
    }
  }
  // In `ps | grep NAME | awk`, NAME stands for the process ids, so it is passed on.
  const printsIds = /^\{ *print \$[12] *\}$/.test(args[0] ?? '');
  return {
    output: () => (printsIds && isListed(textOf(input), 'runtimes') ? textOf(input) : unknown),
  };
}

const each = <T>(programs: string, handler: T) =>
  Object.fromEntries(programs.split(' ').map((program) => [program, handler]));

export const scriptCommands: Record<string, (call: Call) => CommandResult> = {
  ...each('sh bash zsh dash ksh fish', shellCommand),
  ...each('cmd powershell pwsh', windowsShell),
  ...each('npm pnpm yarn bun', packageCommand),
  ...each('just task turbo nx invoke fab mage poe', taskRunner),
  ...each('awk gawk mawk', awk),
  make,
  eval: ({ args, shell, input }) => shell.analysis.script(args.join(' '), shell, input),
  trap: ({ args, shell }) => shell.analysis.script(args[0] ?? '', subshell(shell)),
};
