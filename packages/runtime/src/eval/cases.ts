// What makes a commit a case, what of it the advisor may see, and how its review is scored.
import { evalRules } from '@advisor-kit/core/rules/eval';
import * as z from 'zod';
import {
  type ChangedFile,
  type ChangedLine,
  type Hunk,
  isCode,
  isTest,
  linesOfHunk,
} from '../workspace/changed-files.js';

export interface CodeLocation {
  file: string;
  line: number;
}

export interface Case {
  /**
   * `introduced`: a fresh fault, which a later fix repaired. `reversed`: a fix, shown undone. `sound`:
   * an unlabelled change, which no fix has touched.
   */
  kind: 'introduced' | 'reversed' | 'sound';
  commit: string;
  /** The commit that repaired the fault, and its changed lines. Never shown to the advisor. */
  fix?: { commit: string; subject: string; lines: string[] };
  /** The faulty lines, in the files as the change leaves them. */
  faults: CodeLocation[];
  /** Changed lines. */
  size: number;
}

export const caseId = ({ kind, commit }: Pick<Case, 'kind' | 'commit'>): string =>
  `${kind} ${commit.slice(0, 12)}`;

const matches = (name: keyof typeof evalRules.history, text: string) =>
  new RegExp(evalRules.history[name], 'i').test(text);

export const namesFix = (subject: string): boolean => matches('fix', subject);
export const isCosmetic = (subject: string): boolean =>
  matches('cosmetic', subject) || matches('release', subject);
/** Whether a changed line only gives a version number, which makes too easy a case. */
export const statesVersion = (line: string): boolean => matches('version', line);
export const isSource = (path: string): boolean =>
  isCode(path) && !isTest(path) && !matches('notSource', path);

const quoted = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/.source;
// In each pattern the first group is a comment, and the rest are strings that may hold its marks.
const hashComment = new RegExp(
  `((?<![^\\s])#.*|^[ \\t]*r?(?:"""[^]*?"""|'''[^]*?'''))|"""[^]*?"""|${quoted}`,
  'gm',
);
const dashComment = new RegExp(`(--.*|/\\*[^]*?\\*/)|${quoted}`, 'g');
// After a value a slash divides. Anywhere else it starts a regular expression.
const regexLiteral =
  /(?<=(?:^|[=(,:!&|?;{[>]|return)[ \t]{0,40})\/(?:[^/\\\n[]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\//.source;
const slashComment = new RegExp(
  `((?<!\\\\)//.*|(?<!\\\\)/\\*[^]*?\\*/)|\`(?:[^\`\\\\]|\\\\[^])*\`|${regexLiteral}|${quoted}`,
  'gm',
);

/** The file's lines without their comments and docstrings. A line that was only one is empty. */
export function codeLines(path: string, text: string): string[] {
  const isHash = matches('hashComments', path);
  const comment = isHash ? hashComment : matches('dashComments', path) ? dashComment : slashComment;
  const bare = text.replace(comment, (whole, it?: string) => (it ? it.replace(/.+/g, '') : whole));
  // A stray quote mark can hide a comment from the pattern, but not one that starts its line.
  const starts = isHash ? /^\s*#.*/ : /^\s*(\/[/*]|\*( |\/|$)).*/;
  return bare.split('\n').map((line) => line.replace(starts, '').trimEnd());
}

/** A file's `codeLines` on each side of a change. */
export type Sides = Record<'before' | 'after', string[]>;

/** The changed lines that hold code. One that only gained, lost or changed a comment does not. */
export function changedCodeIn(hunk: Hunk, sides: Sides): ChangedLine[] {
  const runs: (ChangedLine & { code: string })[][] = [[]];
  for (const line of linesOfHunk(hunk)) {
    const side = line.sign === '-' ? 'before' : 'after';
    const code = sides[side][line[side] - 1] ?? '';
    if (line.sign === ' ') runs.push([]);
    else if (code) runs.at(-1)?.push({ ...line, code });
  }
  const joined = (run: (typeof runs)[number], sign: string) =>
    run.flatMap((line) => (line.sign === sign ? line.code : [])).join('\n');
  return runs.filter((run) => joined(run, '-') !== joined(run, '+')).flat();
}

/** A reversed fix would show the fix's own comments as removed lines, and they explain the fault. */
export function withoutRemovedComments(file: ChangedFile, sides: Sides): ChangedFile {
  const hunks = file.hunks
    .filter((hunk) => changedCodeIn(hunk, sides).length > 0)
    .map((hunk) => {
      const lines = linesOfHunk(hunk).flatMap(({ sign, text, before }) => {
        const code = sides.before[before - 1];
        return sign !== '-' ? sign + text : code ? sign + code : [];
      });
      return { ...hunk, lines, oldLines: lines.filter((line) => line[0] !== '+').length };
    });
  return { ...file, hunks };
}

/** Changed lines of source in the largest case. */
export const maxCaseLines = 400;
/** The upper ends of the sizes that are reported apart, in changed lines. */
const sizes = [10, 50, maxCaseLines];
/** How many lines from a fault a note may point, and how many lines of its quote count. */
export const slack = 2;
const quoteLines = 10;

/** A confirmed note. */
export const caseNoteSchema = z.object({
  severity: z.string(),
  text: z.string(),
  file: z.string().optional(),
  line: z.number().optional(),
  /** The length of its quote, in lines. */
  lines: z.number(),
});
type CaseNote = z.infer<typeof caseNoteSchema>;

const isOnFault = ({ faults }: Case, { file, line, lines }: CaseNote): boolean =>
  faults.some(
    (fault) =>
      line !== undefined &&
      fault.file === file &&
      fault.line >= line - slack &&
      fault.line < line + Math.min(lines, quoteLines) + slack,
  );

/**
 * `hit`: a concern or a blocker is on the faulty lines or, in an unlabelled change, anywhere.
 * `asNit`: only a nit is on the fault, so the advisor saw it and no gate would have stopped it.
 */
export function scoreCase(item: Case, given: readonly CaseNote[]) {
  const notes = given.map((note) => ({ ...note, onFault: isOnFault(item, note) }));
  const hit = notes.some((it) => it.severity !== 'nit' && (it.onFault || item.kind === 'sound'));
  return { ...item, notes, hit, asNit: !hit && notes.some((it) => it.onFault) };
}

/** `rate` is null without a case. `interval` is Wilson's 95% one, which holds for few cases too. */
export function rateOf(outcomes: readonly boolean[]) {
  const [hits, of] = [outcomes.filter(Boolean).length, outcomes.length];
  if (of === 0) return { hits, of, rate: null, interval: [0, 1] };
  const z95 = 1.96;
  const middle = (hits + z95 ** 2 / 2) / (of + z95 ** 2);
  const reach = (z95 / (of + z95 ** 2)) * Math.sqrt((hits * (of - hits)) / of + z95 ** 2 / 4);
  const bound = (value: number) => Math.abs(Number(value.toFixed(4)));
  return { hits, of, rate: hits / of, interval: [bound(middle - reach), bound(middle + reach)] };
}

export type Rate = ReturnType<typeof rateOf>;
export type Scored = ReturnType<typeof scoreCase>;

const rates = (cases: readonly Scored[]) => ({
  caught: rateOf(cases.filter(({ kind }) => kind !== 'sound').map(({ hit }) => hit)),
  falseAlarms: rateOf(cases.filter(({ kind }) => kind === 'sound').map(({ hit }) => hit)),
});

export function score(cases: readonly Scored[]) {
  const bySize = sizes.map((upTo, at) => {
    const above = sizes[at - 1] ?? 0;
    const inSize = cases.filter(({ size }) => size > above && size <= upTo);
    return { lines: `${above + 1} to ${upTo}`, ...rates(inSize) };
  });
  const ofKind = (kind: Case['kind']) => rates(cases.filter((it) => it.kind === kind)).caught;
  const byKind = { introduced: ofKind('introduced'), reversed: ofKind('reversed') };
  const nitsIn = (kind: Case['kind']) => cases.filter((it) => it.kind === kind && it.asNit).length;
  const asNit = { introduced: nitsIn('introduced'), reversed: nitsIn('reversed') };
  return { ...rates(cases), bySize, byKind, asNit };
}
