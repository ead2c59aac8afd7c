// Finds the tests in a file and what each asserts, in a form that layout, comments and the style of
// quotes do not change.
import { oneLine } from '@advisor-kit/core';
import { weakenedTestRules as rules } from '@advisor-kit/core/rules/weakened-tests';
import type { ChangedFile } from './changed-files.js';

/** Regular expressions, as in rules/weakened-tests.yaml. */
type Language = Record<
  'files' | 'comment' | 'string' | 'extent' | 'test' | 'assertion' | 'table' | 'disarmed',
  string
> &
  Partial<Record<'skipped' | 'skippedIf' | 'focused' | 'selector', string>> & {
    inSource?: boolean;
  };

/** Characters that are read of one assertion. */
const longestAssertion = 4000;
/** How often a file may be read over before it counts as too tangled to compare. */
const maxPasses = 30;

export interface Assertion {
  text: string;
  /** With "" for each string. */
  bare: string;
  /** The same for every way to lay it out. */
  key: string;
  names: string[];
  values: string[];
}

export interface Test {
  path: string;
  /** Undefined for all that stands outside the file's tests. */
  name?: string;
  line: number;
  /** Every word and value of its body. */
  words: string[];
  assertions: Assertion[];
  /** The values in its table of cases. */
  cases: string[];
  /** One entry for each time that it is so marked. */
  marks: ('skipped' | 'skippedIf' | 'focused' | 'disarmed')[];
}

const constant = new RegExp(rules.assertions.constant);
const input = new RegExp(rules.assertions.input);
const isValue = (word: string): boolean => /^["\d]|^-\d/.test(word) || constant.test(word);

/** `items` without one for each of `others` that has the same key. */
export function without<T>(
  items: readonly T[],
  others: readonly T[],
  key: (item: T) => string = String,
): T[] {
  const counts = new Map<string, number>();
  for (const other of others) counts.set(key(other), (counts.get(key(other)) ?? 0) + 1);
  return items.filter((item) => {
    const left = counts.get(key(item)) ?? 0;
    counts.set(key(item), left - 1);
    return left <= 0;
  });
}

export const languageOf = (path: string): Language | undefined =>
  Object.values(rules.languages).find(({ files }) => new RegExp(files).test(path));

export function holdsTests(path: string, source: string): boolean {
  const language = languageOf(path);
  return language !== undefined && new RegExp(language.test, 'm').test(source);
}

/** The file before (`-`) or after (`+`). Of a patch, only what its hunks show is known. */
export function sideOf({ sides, hunks, unread }: ChangedFile, sign: '+' | '-'): string {
  const whole = unread ? undefined : sides?.[sign === '-' ? 0 : 1];
  const lines =
    whole?.replace(/\n$/, '').split('\n') ??
    hunks
      .flatMap(({ lines }) => lines.filter((it) => it[0] === sign || it[0] === ' '))
      .map((it) => it.slice(1));
  return lines.map((it) => it.trimEnd()).join('\n');
}

/** As long as the source, with spaces for each comment and "___" for each string. */
const blanked = (source: string, { comment, string }: Language) =>
  source.replace(new RegExp(`(${comment})|${string}`, 'g'), (all, isComment) =>
    isComment
      ? ' '.repeat(all.length)
      : `"${'_'.repeat(Math.max(0, all.length - 2))}"`.slice(0, all.length),
  );

/** For each opening bracket, the place after its partner. */
function bracketEnds(code: string): Map<number, number> {
  const ends = new Map<number, number>();
  const open: number[] = [];
  for (const { 0: sign, index } of code.matchAll(/[()[\]{}]/g)) {
    if ('([{'.includes(sign)) open.push(index);
    else ends.set(open.pop() ?? -1, index + 1);
  }
  return ends;
}

export class TooTangled extends Error {}

/** The file's tests, and last the rest of it. Throws `TooTangled` rather than take long. */
export function readTests(path: string, source: string, language: Language): Test[] {
  const code = blanked(source, language);
  const ends = bracketEnds(code);
  const all = (pattern: string) => [...code.matchAll(new RegExp(pattern, 'gm'))];

  let room = maxPasses * (code.length + longestAssertion);
  function spend(characters: number): void {
    room -= characters;
    if (room < 0) throw new TooTangled();
  }

  /** The first match of `stop` that is in no bracket. */
  function scan(from: number, stop: RegExp, limit = code.length): number {
    let at = from;
    for (; at < Math.min(limit, code.length); at = ends.get(at) ?? at + 1) {
      stop.lastIndex = at;
      if (stop.test(code)) break;
      spend(1);
    }
    return at;
  }
  const statementEnd = (from: number) =>
    scan(from, /[;)\]}]|(?<![=|&,\\])\n(?!\s{0,99}[.=|&])/y, from + longestAssertion);

  function extentOf({ 0: head, index }: RegExpExecArray): [number, number] {
    const after = index + head.length;
    if (language.extent === 'call' || (code[after] === '(' && head.includes('.Run')))
      return [index, scan(after, /[^("_]/y)];
    // Decorators and attributes stand above it, back to an empty line or the end of a block.
    const lead = code.slice(Math.max(0, index - longestAssertion), index);
    const mark = /^[ \t]*(?:@|#\[)/m;
    const since =
      language.extent === 'indent'
        ? lead.lastIndexOf('\n\n')
        : Math.max(lead.lastIndexOf('}\n'), lead.lastIndexOf('\n\n'), lead.lastIndexOf('{\n'));
    const above = lead.slice(since + 1);
    const start = mark.test(above) && !/\bdef |\bclass /.test(above) ? index - above.length : index;
    if (language.extent === 'braces') return [start, ends.get(scan(after, /\{/y)) ?? after];
    const indent = head.length - head.trimStart().length;
    return [start, scan(after, new RegExp(`\\n[ \\t]{0,${indent}}\\S`, 'y'))];
  }

  const wordsIn = (from: number, to: number) =>
    [...code.slice(from, to).matchAll(/"_*"|-?\d[\w.]*|[\w$]+|[=!<>]=|[<>!+*-]/g)].map(
      ({ 0: word, index }) =>
        word[0] === '"'
          ? `"${source.slice(from + index, from + index + word.length).replace(/['"`\\]|\s+/g, '')}"`
          : word,
    );

  function assertionAt({ 0: head, index }: RegExpExecArray): Assertion {
    const end = head.endsWith('{') ? index + head.length : statementEnd(index);
    spend(end - index);
    const bare = oneLine(code.slice(index, end).replace(/"_*"/g, '""'));
    // Python's `assert x, "why"` has a message, which asserts nothing.
    const words = wordsIn(index, /^assert\s/.test(bare) ? scan(index, /,/y, end) : end);
    const from = index + (input.exec(code.slice(index, end))?.[0].length ?? 0);
    const given = from > index ? wordsIn(from, scan(from, /[,)]/y, end)) : [];
    const isCompared = given.length < 20 && given.some((word) => /^[=!]=|^</.test(word));
    const names = words.filter((word) => !isValue(word));
    const values = (isCompared ? words : without(words, given)).filter(isValue);
    const text = oneLine(source.slice(index, end), 120);
    return { text, bare, key: words.join(' '), names, values };
  }

  const rest: Test = { path, line: 1, words: [], assertions: [], cases: [], marks: [] };
  const tests: Test[] = [];
  // A test inside another owns its own part.
  const owners = new Array<Test>(code.length).fill(rest);
  let [line, counted] = [1, 0];
  for (const match of all(language.test)) {
    const [from, to] = extentOf(match);
    spend(to - from);
    const call = code.slice(match.index, to);
    // The title is the first argument of the last call, as in `test.each(rows)("title", …)`.
    const lastCall = [...call.matchAll(/\(\s*("_*")/g)].find(
      (it) => ends.get(match.index + it.index) === to,
    );
    const titleEnd = match.index + (lastCall?.index ?? 0) + (lastCall?.[0].length ?? 0);
    const title = lastCall?.[1] && source.slice(titleEnd - lastCall[1].length + 1, titleEnd - 1);
    const name = match.groups?.name ?? title?.replaceAll('\\', '');
    if (name === undefined) continue;
    line += source.slice(counted, match.index).split('\n').length - 1;
    counted = match.index;
    const words = wordsIn(match.groups?.name ? match.index + match[0].length : titleEnd, to);
    const disarmed = code.slice(from, to).match(new RegExp(language.disarmed, 'g')) ?? [];
    const marks = disarmed.map(() => 'disarmed' as const);
    const test: Test = { path, name, line, words, assertions: [], cases: [], marks };
    owners.fill(test, from, to);
    tests.push(test);
  }
  const ownerOf = ({ index }: RegExpExecArray) => owners[index] ?? rest;
  // In a file of source, what stands before the first test is no helper of the tests.
  const helpersFrom = language.inSource ? owners.findIndex((it) => it !== rest) : 0;
  for (const match of all(language.assertion)) {
    if (helpersFrom >= 0 && match.index >= helpersFrom)
      ownerOf(match).assertions.push(assertionAt(match));
  }
  for (const match of all(language.table)) {
    const end =
      language.extent === 'call' ? scan(match.index, /(?<=[)"])/y) : statementEnd(match.index);
    spend(end - match.index + ownerOf(match).cases.length);
    ownerOf(match).cases = ownerOf(match).cases.concat(wordsIn(match.index, end).filter(isValue));
  }
  for (const mark of ['skipped', 'skippedIf', 'focused'] as const) {
    for (const match of all(language[mark] ?? '(?!)')) ownerOf(match).marks.push(mark);
  }
  return [...tests, rest];
}
