// SQL, and code in other languages, that a command carries. Strings and comments are never code.
import { posix } from 'node:path';
import {
  contentOrName,
  isDisposable,
  isTemporary,
  judgePath,
  ownTreeOf,
  pathOf,
} from './losses.js';
import { type Call, hold, type Outcome, printing, subshell, unknown } from './model.js';
import { expressionOf, flagValues, isMarked, operandsOf } from './patterns.js';
import { guardRules } from './rules.js';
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
    hold(call, 'delete-data', 'deletes or overwrites data in a database', useTestDatabase);
  } else if (isLive && statements.some((it) => expressionOf(sql.changes).test(it))) {
    hold(call, 'migrate', 'changes a live database', useTestDatabase);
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
  const isNew = shell.inquiry.programs.has('createdb');
  if (!isNew && unread.some((name) => expressionOf(sql.fileName).test(name))) {
    hold(
      call,
      'delete-data',
      'runs a file that, by its name, replaces or deletes data',
      useTestDatabase,
    );
  } else if (isMarked(target, 'live')) {
    hold(
      call,
      'migrate',
      'runs SQL that the guard cannot read on a live database',
      useTestDatabase,
    );
  }
}

/** What a query prints, where that is more SQL. */
export const sqlOutput = ({ args }: Call): Outcome =>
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
    part.replace(/^(?:~|HOME$)/, () => shell.inquiry.around.home),
  );
  if (parts.length === 0) return [];
  const isList = /\[\s*"\d+"\s*,/.test(code.text) && !/join\(|\//.test(expression);
  return (isList ? parts : [posix.join(...parts)]).flatMap((path) => expandGlob(path, shell));
}

export function judgeCode(call: Call, source: string): void {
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
      if (!edits || !ownTreeOf(pathOf(path, shell), shell)) judgePath(call, path, 'rewrite');
    }
  }
  for (const { all } of callsOf(codeRules.runs)) {
    const words = stringsIn(all.replace(/,\s*(?:\w+=|\{).*/s, ''), code);
    if (words[0]?.includes(' ')) shell.inquiry.script(words.join(''), subshell(shell));
    else shell.inquiry.command(words, subshell(shell));
  }

  const isScratch = strings.some(
    (it) => it.includes(':memory:') || /^\/tmp\/.*(?:db|sqlite3?)$/.test(it),
  );
  if (isScratch || isMarked(call, 'test')) return;
  for (const { first } of callsOf(codeRules.queries))
    judgeSql(call, stringsIn(first, code).join(' '));
  if (expressionOf(codeRules.destroys, '').test(text)) {
    hold(call, 'delete-data', 'deletes stored data', useTestDatabase);
  }
}
