// The typed change between two states of a project's files, and its form as a patch.
import { formatCount, oneLine, plural } from '@advisor-kit/core';
import { evidenceRules } from '@advisor-kit/core/rules/evidence';
import type { StructuredPatchHunk } from 'diff';
import * as z from 'zod';

export interface Omission {
  path: string;
  reason: string;
}

/** What the advisor is shown, and whatever changed and is not shown. */
export interface Evidence {
  text: string;
  gaps: string[];
}

/** The files of a work tree, a commit or the index at one moment. Small enough to store. */
export const snapshotSchema = z.object({
  /** The top of the work tree. */
  root: z.string(),
  /** Git's name for the content: the same files give the same name. */
  tree: z.string(),
  /** HEAD at that moment. Missing before the first commit, and outside git. */
  commit: z.string().optional(),
});
export type Snapshot = z.infer<typeof snapshotSchema>;

export const workerLocationSchema = z.object({
  /** The folder in which the worker was first seen. */
  start: z.string(),
  /** That folder, in the worktree where it now works. */
  folder: z.string(),
  /** Only its edits show that it has moved. */
  byEdits: z.boolean().optional(),
});
export type WorkerLocation = z.infer<typeof workerLocationSchema>;

/** Each line starts with a space, `+`, `-`, or `\` for git's remark on a missing line end. */
export type Hunk = StructuredPatchHunk;

export interface ChangedFile {
  /** From the top of the work tree, through any nested repository. */
  path: string;
  status: 'added' | 'deleted' | 'modified' | 'renamed';
  /** Where a renamed file was. */
  oldPath?: string;
  /** Git's modes, such as 100755, on each side where the file exists. */
  oldMode?: string;
  mode?: string;
  /** This is the index's version, and the file on disk differs from it. */
  onlyStaged?: boolean;
  /** Not redacted. Empty for a file that was only renamed, or is `unread`. */
  hunks: Hunk[];
  /** The whole file before and after, not redacted, where the hunks came from git's objects. */
  sides?: [string, string];
  unread?:
    | 'denied path'
    | 'binary'
    | 'too large'
    | 'no room'
    | 'another repository'
    | 'unreadable'
    | 'behind a filter';
}

/** What differs between two snapshots, source first. */
export interface Change {
  files: ChangedFile[];
}

/** A file with more bytes is named, and not read. */
export const maxFileBytes = 1_000_000;
/** The advisor is told the names of this many files that were left out, and the number of the rest. */
const namedOmissions = 40;

export interface ChangedLine {
  sign: string;
  text: string;
  /** Its number before and after the change. On the side that lacks it, that of the next line. */
  before: number;
  after: number;
}

export function linesOfHunk({ oldStart, newStart, lines }: Hunk): ChangedLine[] {
  let [before, after] = [oldStart, newStart];
  return lines
    .filter((line) => line[0] !== '\\')
    .map((line) => ({
      sign: line.charAt(0),
      text: line.slice(1),
      before: line[0] === '+' ? before : before++,
      after: line[0] === '-' ? after : after++,
    }));
}

/** The lines that a file gained (`+`) or lost (`-`). */
export const linesOf = ({ hunks }: ChangedFile, sign: '+' | '-'): string[] =>
  hunks.flatMap(({ lines }) => lines.filter((line) => line[0] === sign).map((it) => it.slice(1)));

const binary = new RegExp(evidenceRules.diff.binary, 'i');
export const hasBinaryName = (path: string): boolean => binary.test(path);

const later = new RegExp(evidenceRules.diff.later, 'i');
const last = new RegExp(evidenceRules.diff.last, 'i');

/** Lower ranks get room in a diff first. */
export function diffRank(path: string): number {
  if (last.test(path)) return 2;
  return later.test(path) ? 1 : 0;
}

const source = new RegExp(evidenceRules.names.source, 'i');
const test = new RegExp(evidenceRules.names.test, 'i');

/** Code that somebody wrote, and no tool generated. */
export const isCode = (path: string): boolean => source.test(path) && diffRank(path) === 0;
export const isTest = (path: string): boolean => test.test(path);

const generated = new RegExp(evidenceRules.diff.generated, 'i');
/** A generated file's diff is shown up to this length, as for one new version in a lockfile. */
const maxGeneratedLength = 8000;

/** What stands in for a large change to a file that a tool writes. It is no gap: nobody reads those. */
export function summaryOfGenerated(file: ChangedFile): string | undefined {
  if (!generated.test(file.path)) return undefined;
  if (file.unread) return file.unread === 'too large' ? `generated, ${file.status}` : undefined;
  if (patchOf(file).length <= maxGeneratedLength) return undefined;
  const [added, removed] = [linesOf(file, '+'), linesOf(file, '-')];
  return `generated, ${plural(added.length, 'line')} added and ${formatCount(removed.length)} removed`;
}

/** One file of a change, as `git diff` would print it, without the names of its blobs. */
export function patchOf(file: ChangedFile): string {
  const { path, oldPath = path, status, oldMode, mode, hunks } = file;
  const name = (text: string) => (/["\p{Cc}]/u.test(text) ? JSON.stringify(text) : text);
  const lines = [`diff --git ${name(`a/${oldPath}`)} ${name(`b/${path}`)}`];
  if (file.onlyStaged) lines.push('as staged for the next commit; the file on disk differs');
  if (status === 'added') lines.push(mode === '120000' ? 'new file, a link to:' : 'new file');
  else if (status === 'deleted') lines.push('deleted file');
  else if (oldMode !== mode) lines.push(`old mode ${oldMode}`, `new mode ${mode}`);
  if (status === 'renamed') lines.push(`rename from ${name(oldPath)}`, `rename to ${name(path)}`);
  // A patch places an empty range at the line before it.
  const range = (start: number, count: number) => `${count === 0 ? start - 1 : start},${count}`;
  const body = hunks.flatMap((hunk) => [
    `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
    ...hunk.lines,
  ]);
  return `${[...lines, ...body].join('\n')}\n`;
}

export function describeOmissions(omitted: readonly Omission[]): string {
  const named = omitted.slice(0, namedOmissions);
  const lines = named.map(({ path, reason }) => `- ${oneLine(path, 200)} (${reason})`);
  const rest = omitted.length - named.length;
  return ['Left out of the diff:', ...lines]
    .concat(rest > 0 ? `- and ${formatCount(rest)} more` : [])
    .join('\n');
}
