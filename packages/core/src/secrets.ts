// The paths that are never sent, and where a text has secrets.
import { secretRules } from './generated/secrets.js';

/** Neither .gitignore nor a host knows `{a,b}`. */
export function withoutBraces(glob: string): string[] {
  const [, before = '', choices, after = ''] = /^([^{]*)\{([^{}]*,[^{}]*)\}(.*)$/.exec(glob) ?? [];
  if (choices === undefined) return [glob];
  return choices.split(',').flatMap((choice) => withoutBraces(before + choice + after));
}

/** People also write a list on one line. A name may hold a comma, so the whole counts as well. */
function entriesOf(text: string): string[] {
  const lines = text.split('\n');
  return lines.flatMap((line) => (line.includes(',') ? [line, ...line.split(',')] : line));
}

/** Typed paths as lines of a .gitignore. They may also use `{a,b}`, a leading `./` and curly quotes. */
export const plainPatterns = (denyPaths: readonly string[]): string[] =>
  denyPaths
    .flatMap(withoutBraces)
    .flatMap(entriesOf)
    .map((pattern) =>
      pattern
        .trim()
        .replace(/^[“‘]|[”’]$/g, '')
        .replace(/^(!?)\.\//, '$1/'),
    );

/** A bare name matches at any depth, and a folder covers what it holds. */
function globsOf(pattern: string): string[] {
  const trimmed = pattern.replace(/\/+$/, '');
  if (trimmed === '' || /^[!#]/.test(trimmed)) return [];
  const glob = trimmed.includes('/') ? trimmed.replace(/^\//, '') : `**/${trimmed}`;
  return glob.endsWith('/**') ? [glob] : [glob, `${glob}/**`];
}

/** The one list that a host is given. No host knows exceptions, so what `!` names stays denied. */
export const deniedGlobsWith = (denyPaths: readonly string[]): string[] => [
  ...secretRules.denyPaths,
  ...plainPatterns(denyPaths).flatMap(globsOf),
];

/** From the first index up to, and without, the second. */
export type Span = readonly [number, number];

const terms: Record<string, string> = secretRules.terms;
const withTerms = (pattern: string) => pattern.replace(/[A-Z]+/g, (word) => terms[word] ?? word);

let compiled: RegExp[] | undefined;

export function patternSpans(text: string): Span[] {
  compiled ??= Object.values<{ pattern: string; ignoreCase?: boolean }>(secretRules.patterns).map(
    ({ pattern, ignoreCase }) => new RegExp(withTerms(pattern), ignoreCase ? 'dgi' : 'dg'),
  );
  return compiled.flatMap((pattern) =>
    [...text.matchAll(pattern)].map(
      (match): Span =>
        match.indices?.groups?.secret ?? [match.index, match.index + match[0].length],
    ),
  );
}

/** Where the values of the environment's secret variables appear in the text. */
export function environmentSpans(text: string, env: Record<string, string | undefined>): Span[] {
  const { namePattern, minLength } = secretRules.environment;
  const secretName = new RegExp(namePattern, 'i');
  const spans: Span[] = [];
  for (const [name, value = ''] of Object.entries(env)) {
    if (value.length < minLength || !secretName.test(name)) continue;
    for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length)) {
      spans.push([at, at + value.length]);
    }
  }
  return spans;
}

/** Replaces each run of overlapping spans with one marker. */
export function withoutSpans(text: string, spans: readonly Span[]): string {
  let result = '';
  let copiedTo = 0;
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    if (start >= copiedTo) result += text.slice(copiedTo, start) + secretRules.marker;
    copiedTo = Math.max(copiedTo, end);
  }
  return result + text.slice(copiedTo);
}
