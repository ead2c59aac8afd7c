import { existsSync } from 'node:fs';
import { rm, rmdir, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Edit, FileEdit } from '../agents/adapter.js';
import { digest, missingFolders, writeWholeFile } from '../system/files.js';
import type { Kit } from '../system/kit.js';
import { withLock } from '../system/lock.js';
import { describeParseError, loadFormat, readExactly, unusable } from './config-file.js';
import { reviseSharedFile } from './entries.js';
import {
  type FileRecord,
  type Outcome,
  type Receipt,
  receipts,
  type WholeFileRecord,
} from './receipt.js';

/** Without an edit, this undoes the record. */
function reviseWholeFile(
  before: string | undefined,
  edit: FileEdit | undefined,
  record: WholeFileRecord | undefined,
  ownedByKit: boolean,
): Outcome {
  const isOurs = before === undefined || ownedByKit || record?.written.includes(digest(before));
  if (record && !isOurs && before !== edit?.content && before !== record.previous) {
    return { after: before, record: edit && record, kept: true, details: [] };
  }
  if (!edit) return { after: record?.previous, details: [] };

  const previous = record ? record.previous : isOurs ? undefined : before;
  const replaces = !record && previous !== undefined && previous !== edit.content;
  return {
    after: edit.content,
    record: { kind: 'file', path: edit.path, written: [digest(edit.content)], previous },
    details: replaces ? ['replaces your file until you uninstall'] : [],
  };
}

export interface Change {
  path: string;
  /** `keep` is a file of ours that the user has edited. */
  action: 'create' | 'edit' | 'remove' | 'keep';
  details: string[];
}

export interface Step extends Outcome {
  path: string;
  before: string | undefined;
  executable: boolean;
  action: Change['action'] | undefined;
}

/** Everything that an install would do, worked out without writing. */
export interface Prepared {
  owner: string;
  receipt: Receipt | undefined;
  steps: Step[];
  changes: Change[];
}

async function revise(
  { home }: Kit,
  path: string,
  before: string | undefined,
  edits: Edit[],
  record: FileRecord | undefined,
): Promise<Outcome> {
  const kind = edits[0]?.kind ?? record?.kind ?? 'file';
  if (kind === 'file') {
    const edit = edits.findLast((it) => it.kind === 'file');
    const ownedByKit = path.startsWith(join(home, 'hosts/'));
    return reviseWholeFile(before, edit, record?.kind === kind ? record : undefined, ownedByKit);
  }
  const file = { format: await loadFormat(kind), kind, path, before, home };
  const entries = edits.filter((edit) => edit.kind !== 'file');
  try {
    return reviseSharedFile(file, entries, record?.kind === kind ? record : undefined);
  } catch (error) {
    throw unusable(path, describeParseError(error));
  }
}

async function actionOf(step: Omit<Step, 'action'>): Promise<Step['action']> {
  const { path, before, after, kept, executable } = step;
  if (kept) return 'keep';
  if (before === after)
    return executable && !((await stat(path)).mode & 0o100) ? 'edit' : undefined;
  return before === undefined ? 'create' : after === undefined ? 'remove' : 'edit';
}

/** Compares the edits with the files and with the last install. No edits make an uninstall. */
export async function prepare(kit: Kit, owner: string, edits: readonly Edit[]): Promise<Prepared> {
  const receipt = await receipts.read(kit, owner);
  const records = receipt?.files ?? [];
  const steps: Step[] = [];
  // Launchers come first in a plan. They leave last, after the configs that name them.
  for (const path of new Set([...edits, ...records.toReversed()].map((it) => it.path))) {
    const own = edits.filter((edit) => edit.path === path);
    const before = await readExactly(path);
    const record = records.find((it) => it.path === path);
    const executable = own.some((edit) => edit.kind === 'file' && edit.executable);
    const step = { path, before, executable, ...(await revise(kit, path, before, own, record)) };
    steps.push({ ...step, action: await actionOf(step) });
  }
  const changes = steps.flatMap(({ path, action, details }) =>
    action ? [{ path, action, details }] : [],
  );
  return { owner, receipt, steps, changes };
}

/** The hosts that are installed, and their parts. */
export const listInstalled = async (kit: Kit): Promise<string[]> =>
  (await receipts.list(kit)).map(({ owner }) => owner);

/** Covers the old state and the new, so that a run that is cut short can be finished or undone. */
function bothStates({ receipt, steps }: Prepared): FileRecord[] {
  return steps.flatMap(({ path, record, action }): FileRecord[] => {
    const old = receipt?.files.find((it) => it.path === path);
    if (!old || !record || !action) return [record ?? old].filter((it) => it !== undefined);
    if (old.kind === 'file' && record.kind === 'file') {
      return [{ ...record, written: [...old.written, ...record.written] }];
    }
    if (old.kind === 'file' || record.kind === 'file') return [record];
    return [{ ...record, entries: [...old.entries, ...record.entries] }];
  });
}

/** Makes the edits and undoes earlier ones that are no longer wanted. A bad file stops it all. */
export function apply(kit: Kit, owner: string, edits: readonly Edit[]): Promise<Change[]> {
  return withLock(kit, 'install', async () => {
    const prepared = await prepare(kit, owner, edits);
    const due = prepared.steps.filter(({ action }) => action && action !== 'keep');
    const made = due.flatMap(({ path }) => missingFolders(dirname(path)));
    const folders = [...new Set([...(prepared.receipt?.folders ?? []), ...made])];
    await receipts.update(kit, owner, () => ({ owner, folders, files: bothStates(prepared) }));

    for (const { path, after, executable } of due) {
      if (after === undefined) await rm(path, { force: true });
      else await writeWholeFile(path, after, executable ? 0o700 : undefined);
    }
    // Python caches the modules of a plugin beside them.
    for (const { path } of due.filter((it) => it.after === undefined && it.path.endsWith('.py'))) {
      await rm(join(dirname(path), '__pycache__'), { recursive: true, force: true });
    }
    // `rmdir` refuses a folder that still holds something, which is what is wanted.
    for (const folder of folders.toSorted().reverse()) await rmdir(folder).catch(() => {});

    const files = prepared.steps.flatMap(({ record }) => record ?? []);
    if (edits.length === 0) await receipts.remove(kit, owner);
    else
      await receipts.update(kit, owner, () => ({
        owner,
        files,
        folders: folders.filter(existsSync),
      }));
    return prepared.changes;
  });
}
