// Compares an adapter's edits with the disk and with the last install, and makes the difference.
// A dry run, an upgrade, an uninstall and `doctor` all use that one comparison.
import { existsSync, lstatSync } from 'node:fs';
import { rm, rmdir, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { errorCodeOf, failed, messageOf } from '@advisor-kit/core';
import type { Edit, EntryEdit, FileEdit } from '../agents/adapter.js';
import { digest, missingFolders, writeWholeFile } from '../system/files.js';
import type { Kit } from '../system/kit.js';
import { withLock } from '../system/lock.js';
import { pathWithin } from '../system/project.js';
import { loadFormat, readExactly, unusableConfig, withoutByteOrderMark } from './config-file.js';
import { replaceEntries } from './entries.js';
import { type FileRecord, receipts, type SharedRecord, type WholeRecord } from './receipt.js';

export interface Change {
  path: string;
  /** `keep` is a file of ours that the user has edited. */
  action: 'create' | 'edit' | 'remove' | 'keep';
  details: string[];
}

/** What one file should become. */
interface Revision {
  /** Undefined when it should not exist. */
  after: string | undefined;
  /** Undefined when nothing of ours stays in it. */
  record?: FileRecord;
  /** The user has edited our file, so it stays as it is. */
  kept?: boolean;
  details: string[];
}

/** Without an edit, this undoes the record. */
function reviseWholeFile(
  before: string | undefined,
  edit: FileEdit | undefined,
  record: WholeRecord | undefined,
  ownedByKit: boolean,
): Revision {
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

/** Without edits, this undoes the record. */
async function reviseSharedFile(
  { home }: Kit,
  before: string | undefined,
  edits: EntryEdit[],
  record: SharedRecord | undefined,
  { kind, path }: Pick<EntryEdit, 'kind' | 'path'>,
): Promise<Revision> {
  const format = await loadFormat(kind);
  const start = withoutByteOrderMark(before ?? format.empty);
  const created = before === undefined || (record?.created ?? false);
  const recorded = record?.entries;
  try {
    const { text, entries, details } = replaceEntries(format, start, { edits, recorded, home });
    const after = before?.startsWith('\ufeff') ? `\ufeff${text}` : text;
    if (edits.length > 0) return { after, record: { kind, path, created, entries }, details };
    const isBare = text.replace(/\s/g, '') === format.empty.trim();
    // Removing a link would leave our entries in the file that it leads to.
    const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
    const isGone = before === undefined || (created && isBare && !isLink);
    return { after: isGone ? undefined : after, details };
  } catch (error) {
    throw unusableConfig(path, error);
  }
}

async function planFile(kit: Kit, path: string, edits: Edit[], old: FileRecord | undefined) {
  const before = await readExactly(path);
  const kind = edits[0]?.kind ?? old?.kind ?? 'file';
  const whole = edits.findLast((edit) => edit.kind === 'file');
  const entries = edits.filter((edit) => edit.kind !== 'file');
  const ownedByKit = path.startsWith(join(kit.home, 'hosts/'));
  const oldShared = old?.kind !== 'file' && old?.kind === kind ? old : undefined;
  const revision =
    kind === 'file'
      ? reviseWholeFile(before, whole, old?.kind === kind ? old : undefined, ownedByKit)
      : await reviseSharedFile(kit, before, entries, oldShared, { kind, path });

  const executable = whole?.executable;
  let action: Change['action'] | undefined;
  if (revision.kept) action = 'keep';
  else if (before !== revision.after) {
    action = before === undefined ? 'create' : revision.after === undefined ? 'remove' : 'edit';
  } else if (executable && !((await stat(path)).mode & 0o100)) action = 'edit';
  return { ...revision, path, old, executable, action };
}

type FileStep = Awaited<ReturnType<typeof planFile>>;

/** Works out what an install would do, without writing. No edits make an uninstall. */
export async function prepare(kit: Kit, owner: string, edits: readonly Edit[]) {
  const { files = [], folders = [] } = (await receipts.read(kit, owner)) ?? {};
  const steps: FileStep[] = [];
  // Launchers come first in a plan. They leave last, after the configs that name them.
  for (const path of new Set([...edits, ...files.toReversed()].map((it) => it.path))) {
    const isHere = (it: { path: string }) => it.path === path;
    steps.push(await planFile(kit, path, edits.filter(isHere), files.find(isHere)));
  }
  const changes = steps.flatMap(({ path, action, details }): Change[] =>
    action ? [{ path, action, details }] : [],
  );
  return { folders, steps, changes };
}

/** Covers the old state and the new, so that a run that is cut short can be finished or undone. */
function bothStates({ old, record, action }: FileStep): FileRecord | undefined {
  if (!old || !record || !action) return record ?? old;
  if (old.kind === 'file' && record.kind === 'file') {
    return { ...record, written: [...old.written, ...record.written] };
  }
  if (old.kind === 'file' || record.kind === 'file') return record;
  return { ...record, entries: [...old.entries, ...record.entries] };
}

/** A folder that one host's install made, and that another's still uses, leaves with that one. */
async function passOnFolders(kit: Kit, made: string[]): Promise<void> {
  for (const receipt of await receipts.list(kit)) {
    const used = made.filter((it) => receipt.files.some(({ path }) => pathWithin(it, path)));
    const folders = [...new Set([...receipt.folders, ...used])];
    if (used.length > 0) await receipts.update(kit, receipt.owner, () => ({ ...receipt, folders }));
  }
}

async function changeFile({ path, after, executable }: FileStep): Promise<void> {
  try {
    if (after === undefined) await rm(path, { force: true });
    else await writeWholeFile(path, after, executable ? 0o700 : undefined);
  } catch (error) {
    // The system's message names a temporary file, and not the user's.
    throw failed(
      'system_error',
      `Cannot write ${path} (${errorCodeOf(error) ?? messageOf(error)}), so this stopped partway.`,
      'Check the free space and the permissions of its folder, or of the folder that it links into. Then run this again.',
    );
  }
}

/** Makes the edits and undoes earlier ones that are no longer wanted. A bad file stops it all. */
export function apply(kit: Kit, owner: string, edits: readonly Edit[]): Promise<Change[]> {
  const saveReceipt = (records: (FileRecord | undefined)[], folders: string[]) =>
    receipts.update(kit, owner, () => ({ owner, folders, files: records.filter((it) => !!it) }));

  return withLock(kit, 'install', async () => {
    const { steps, changes, folders: earlier } = await prepare(kit, owner, edits);
    const due = steps.filter(({ action }) => action && action !== 'keep');
    const needed = due.flatMap(({ path }) => missingFolders(dirname(path)));
    const folders = [...new Set([...earlier, ...needed])];
    await saveReceipt(steps.map(bothStates), folders);

    for (const step of due) await changeFile(step);
    // Python caches the modules of a plugin beside them.
    for (const { path } of due.filter((it) => it.after === undefined && it.path.endsWith('.py'))) {
      await rm(join(dirname(path), '__pycache__'), { recursive: true, force: true });
    }
    // `rmdir` refuses a folder that still holds something, which is what is wanted.
    for (const folder of folders.toSorted().reverse()) await rmdir(folder).catch(() => {});

    const records = steps.map(({ record }) => record);
    const remaining = folders.filter(existsSync);
    if (edits.length === 0) {
      await passOnFolders(kit, remaining);
      await receipts.remove(kit, owner);
    } else await saveReceipt(records, remaining);
    return changes;
  });
}

/** The hosts that are installed, and their parts. */
export const listInstalled = async (kit: Kit): Promise<string[]> =>
  (await receipts.list(kit)).map(({ owner }) => owner);
