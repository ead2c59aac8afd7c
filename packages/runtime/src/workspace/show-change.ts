// A change as the advisor reads it: redacted, bounded, and with a gap for what is left out.
import { fenced, keepEnds, oneLine, plural } from '@advisor-kit/core';
import type { Settings } from '@advisor-kit/core/settings';
import type { Kit } from '../system/kit.js';
import { redact } from '../system/redaction.js';
import { userDenyPaths } from '../system/settings.js';
import { changeBetween } from './change.js';
import {
  type Change,
  type ChangedFile,
  describeOmissions,
  type Evidence,
  hasBinaryName,
  type Omission,
  patchOf,
  summaryOfGenerated,
} from './changed-files.js';
import { deniedMatcher } from './files.js';
import { commitSnapshot, takeSnapshot } from './snapshot.js';

/** Characters of diff in all and for one file, and the edited files in one part. */
const limits = { total: 200_000, perFile: 40_000, files: 400 };

export interface ShownChange extends Evidence {
  /** The diff alone. `text` is this in a code block, with the names of what is left out. */
  patch: string;
  /** The files that `patch` holds. */
  paths: string[];
  omitted: Omission[];
}

/** The worker can write a project's settings, so what they keep from the advisor is a gap. */
export const hiddenGap = (count: number, noun: string): string[] =>
  count > 0 ? [`${plural(count, noun)}, hidden by the project's own settings`] : [];

/** Pictures, generated files and the user's own denied paths are no gap: no review would read them. */
async function gapsIn(kit: Kit, { files }: Change, omitted: Omission[]): Promise<string[]> {
  const denied = files.filter(({ unread }) => unread === 'denied path');
  const userDenies =
    denied.length > 0 ? deniedMatcher({ denyPaths: await userDenyPaths(kit) }) : () => true;
  const hidden = denied.filter(({ path, oldPath = '' }) => ![path, oldPath].some(userDenies));
  const unread = omitted.filter(
    ({ path, reason }) =>
      !/^(denied path|generated)/.test(reason) && !(reason === 'binary' && hasBinaryName(path)),
  );
  const some = `all or part of ${unread.length} of ${files.length} changed files`;
  return [...(unread.length > 0 ? [some] : []), ...hiddenGap(hidden.length, 'changed file')];
}

function describePatch(patch: string, omitted: readonly Omission[]): string {
  if (omitted.length === 0) return patch ? fenced(patch) : 'none.';
  return `${patch ? fenced(patch) : 'none shown.'}\n\n${describeOmissions(omitted)}`;
}

/** A hunk alone may lack the line that shows it to be a secret, so its lines come from whole files. */
async function redactedPatch(kit: Kit, file: ChangedFile): Promise<string> {
  if (!file.sides) return redact(kit, patchOf(file), { keepLines: true });
  const redactedLines = async (text: string) =>
    (await redact(kit, text, { keepLines: true })).split('\n');
  const [before, after] = [await redactedLines(file.sides[0]), await redactedLines(file.sides[1])];
  const hunks = file.hunks.map((hunk) => {
    let [oldAt, newAt] = [hunk.oldStart - 1, hunk.newStart - 1];
    const lines = hunk.lines.map((line) => {
      const sign = line.charAt(0);
      const versions = [
        ' -'.includes(sign) && before[oldAt++],
        ' +'.includes(sign) && after[newAt++],
      ];
      // A line that both sides have may be a secret on one of them only.
      const hidden = versions.find((it) => it && it !== line.slice(1));
      return hidden ? sign + hidden : line;
    });
    return { ...hunk, lines };
  });
  return patchOf({ ...file, hunks });
}

/** Cuts one file's patch at line ends, and names the file again at the top of each piece. */
function piecesOf(patch: string, length: number): string[] {
  const heading = `${oneLine(patch.slice(0, patch.indexOf('\n')), length / 4)} (continued)\n`;
  const pieces: string[] = [];
  let rest = patch;
  while (rest.length > length) {
    const lineEnd = rest.lastIndexOf('\n', length - 1) + 1;
    const end = lineEnd > length / 2 ? lineEnd : length;
    pieces.push(rest.slice(0, end));
    rest = heading + rest.slice(end);
  }
  return [...pieces, rest];
}

/**
 * A change in at most `maxParts` parts, each with at most `maxLength` characters of diff. There is
 * always one. The last names what is left out of them all, and carries the gaps.
 */
export async function showChangeInParts(
  kit: Kit,
  change: Change,
  { maxLength = limits.total, maxParts }: { maxLength?: number; maxParts: number },
): Promise<[ShownChange, ...ShownChange[]]> {
  let last: ShownChange = { patch: '', paths: [], omitted: [], text: '', gaps: [] };
  const parts: [ShownChange, ...ShownChange[]] = [last];
  const omitted: Omission[] = [];
  const perFile = maxParts > 1 ? maxLength : Math.min(limits.perFile, Math.ceil(maxLength / 2));
  const fits = (length: number) => last.patch.length + length <= maxLength;
  const hasRoom = (length: number) => fits(length) || parts.length < maxParts;
  let redacted = 0;

  async function add(file: ChangedFile): Promise<string | undefined> {
    if (!hasRoom(Math.min(patchOf(file).length, perFile))) return 'no room';
    if (file.hunks.length > 0 && ++redacted > limits.files * maxParts) return 'no room';
    const whole = await redactedPatch(kit, file);
    const pieces = maxParts > 1 ? piecesOf(whole, maxLength) : [keepEnds(whole, perFile)];
    for (const [index, piece] of pieces.entries()) {
      if (!hasRoom(piece.length)) return index > 0 ? 'its end, for length' : 'no room';
      if (!fits(piece.length)) {
        last = { ...last, patch: '', paths: [] };
        parts.push(last);
      }
      last.patch += piece;
      last.paths.push(file.path);
    }
    return maxParts === 1 && whole.length > perFile ? 'its middle, for length' : undefined;
  }

  for (const file of change.files) {
    kit.signal.throwIfAborted();
    const reason = summaryOfGenerated(file) ?? file.unread ?? (await add(file));
    if (reason) omitted.push({ path: file.path, reason });
  }
  last.omitted = omitted;
  last.gaps = await gapsIn(kit, change, omitted);
  for (const part of parts) part.text = describePatch(part.patch, part.omitted);
  return parts;
}

/** A change in one piece, where a long file keeps its two ends. */
export const showChange = async (kit: Kit, change: Change, maxLength?: number) =>
  (await showChangeInParts(kit, change, { maxLength, maxParts: 1 }))[0];

export const uncommittedHeading = (commit: string | undefined): string =>
  `Uncommitted changes, against ${commit ? `commit ${oneLine(commit.slice(0, 12))}` : 'an empty repository'}:`;

/** The work tree against HEAD, untracked files included. Refuses a folder outside git. */
export async function uncommittedChange(kit: Kit, settings: Settings) {
  const head = await commitSnapshot(kit, 'HEAD');
  const now = await takeSnapshot(kit, settings);
  return { base: head?.commit, change: await changeBetween(kit, settings, head, now) };
}

/** The uncommitted change as the advisor reads it. `paths` has every changed file, sent or not. */
export async function collectDiff(kit: Kit, settings: Settings) {
  const { base, change } = await uncommittedChange(kit, settings);
  const shown = await showChange(kit, change);
  const text = `${uncommittedHeading(base)}${shown.patch ? '\n' : ' '}${shown.text}`;
  return { ...shown, text, paths: change.files.map(({ path }) => path) };
}
