// Where the worker is, and what it has changed there since a snapshot.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { isAdvisorError } from '@advisor-kit/core';
import type { Settings } from '@advisor-kit/core/settings';
import type { Turn } from '@advisor-kit/core/turn';
import type { Kit } from '../system/kit.js';
import { sameFolderAt } from '../system/project.js';
import { changeBetween } from './change.js';
import type { Change, Snapshot, WorkerLocation } from './changed-files.js';
import { unlessRefused } from './files.js';
import { commitSnapshot, isInRepository, mergeBaseSnapshot, takeSnapshot } from './snapshot.js';

/** A worktree may have been removed since. */
export const folderOf = ({ start, folder }: WorkerLocation): string =>
  existsSync(folder) ? folder : start;

/**
 * Follows the worker into another worktree of its repository, and ignores any other change of
 * folder. A host does not always know that its worker has moved, so while the host names the first
 * worktree, the turn's edits decide.
 */
export function followWorker(
  last: WorkerLocation,
  turn: Pick<Turn, 'cwd' | 'toolCalls'>,
): WorkerLocation {
  const { start } = last;
  const known = folderOf(last);
  const reported = (turn.cwd && sameFolderAt(start, turn.cwd)) || (last.byEdits ? start : known);
  if (reported !== start) return { start, folder: reported };
  const edited = turn.toolCalls
    .flatMap(({ kind, paths = [], failed }) => (kind === 'edit' && !failed ? paths : []))
    .flatMap((path) => sameFolderAt(start, resolve(turn.cwd ?? known, path)) ?? []);
  const folder = edited.findLast((it) => it !== start) ?? edited[0];
  if (folder) return { start, folder, byEdits: folder !== start };
  return last.byEdits ? { ...last, folder: known } : { start, folder: start };
}

/** Undefined where git cannot tell, for a caller that can do without. */
export const snapshotIfAble = (kit: Kit, settings: Settings): Promise<Snapshot | undefined> =>
  unlessRefused(takeSnapshot(kit, settings));

/** Differs whenever HEAD or a file does. */
export const snapshotFingerprint = (now: Snapshot | undefined): string | undefined =>
  now && `${now.tree} ${now.commit ?? ''}`;

export interface Progress {
  /** Missing where no snapshot could be taken. */
  now?: Snapshot;
  /** What the change starts from. Missing where it is not the snapshot that was asked for. */
  from?: Snapshot;
  change: Change;
  gaps: string[];
}

/** A new worktree starts from a commit, not from the files of the one that the worker left. */
async function baseInNewWorktree(kit: Kit, settings: Settings, base: Snapshot, now: Snapshot) {
  if (!base.commit || !now.commit || !isInRepository(kit)) return undefined;
  const from = await mergeBaseSnapshot(kit, base.commit, now.commit);
  const left = existsSync(base.root)
    ? await takeSnapshot({ ...kit, cwd: base.root }, settings)
    : base;
  const gaps =
    left.tree === base.tree ? [] : [`changes in ${base.root}, which the worker has left`];
  return from && { from, gaps };
}

async function readProgress(kit: Kit, settings: Settings, now: Snapshot, base?: Snapshot) {
  const moved = base && base.root !== now.root;
  const start = moved
    ? await baseInNewWorktree(kit, settings, base, now)
    : base && { from: base, gaps: [] };
  // The copies of an old snapshot may have been pruned.
  const change =
    start && (await changeBetween(kit, settings, start.from, now).catch(() => undefined));
  if (start && change) return { ...start, change };
  if (!isInRepository(kit)) {
    return {
      change: { files: [] },
      gaps: ['what changed in files, whose earlier state is unknown'],
    };
  }
  return {
    change: await changeBetween(kit, settings, await commitSnapshot(kit, 'HEAD'), now),
    gaps: ['anything that was committed, because the earlier state of the files is unknown'],
  };
}

/** Without a usable `base`, the uncommitted changes stand in. What cannot be read is a gap. */
export async function progressSince(
  kit: Kit,
  settings: Settings,
  base: Snapshot | undefined,
): Promise<Progress> {
  let now: Snapshot | undefined;
  try {
    now = await takeSnapshot(kit, settings);
    return { now, ...(await readProgress(kit, settings, now, base)) };
  } catch (error) {
    if (!isAdvisorError(error)) throw error;
    const gap = `what changed in files (${error.message.replace(/\.$/, '')})`;
    return { now, change: { files: [] }, gaps: [gap] };
  }
}
