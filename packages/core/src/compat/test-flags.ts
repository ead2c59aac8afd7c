import { leadRules } from '../lead/rules.js';
import { plural } from '../text.js';

/** @deprecated One file's lines that a run took out and put in. */
export interface FileChange {
  path: string;
  deleted: boolean;
  removed: string[];
  added: string[];
}

/** @deprecated Reads the output of `git diff`, made with the usual `a/` and `b/` prefixes. */
export function readChanges(diff: string): FileChange[] {
  return diff
    .split(/^diff --git /m)
    .slice(1)
    .map((part) => {
      const [head = '', ...hunks] = part.split(/^@@/m);
      const lines = hunks.flatMap((hunk) => hunk.split('\n').slice(1));
      const signed = (sign: string) =>
        lines.filter((line) => line.startsWith(sign)).map((line) => line.slice(1));
      const path = /^\+\+\+ "?b\/(.*?)"?\t?$/m.exec(head) ?? /^--- "?a\/(.*?)"?\t?$/m.exec(head);
      const deleted = /^deleted file/m.test(head);
      return { path: path?.[1] ?? '', deleted, removed: signed('-'), added: signed('+') };
    });
}

/** @deprecated The kit's own detector knows more kinds of file. */
export const isTestFile = (path: string): boolean => new RegExp(leadRules.tests.files).test(path);

/** @deprecated Counts deleted and skipped tests only. A lead's `testFlags` say more. */
export function flagTests(changes: readonly FileChange[]): string[] {
  const declared = new RegExp(leadRules.tests.declared);
  const skipped = new RegExp(leadRules.tests.skipped);
  const count = (lines: string[], pattern: RegExp) =>
    lines.filter((line) => pattern.test(line.slice(0, 500))).length;

  // Rust keeps its tests in the source files.
  const withTests = changes.filter(({ path }) => isTestFile(path) || path.endsWith('.rs'));
  return withTests.flatMap(({ path, deleted, removed, added }) => {
    const lost = count(removed, declared) - count(added, declared);
    const off = count(added, skipped) - count(removed, skipped);
    if (deleted) return lost > 0 || isTestFile(path) ? [`${path} was deleted`] : [];
    return [
      ...(lost > 0 ? [`${path} lost ${plural(lost, 'test')}`] : []),
      ...(off > 0 ? [`${path} has ${plural(off, 'new skip')}`] : []),
    ];
  });
}
