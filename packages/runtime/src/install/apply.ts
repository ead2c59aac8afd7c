import { existsSync } from 'node:fs';
import { mkdir, readlink, rm, rmdir } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { Edit } from '../agents/plan.js';
import type { Kit } from '../platform/kit.js';
import { withLock } from '../platform/store/lock.js';
import { type Change, type Prepared, prepare, type Step } from './prepare.js';
import { type FileRecord, receipts } from './receipt.js';

function missingFolders(path: string): string[] {
  const folder = dirname(path);
  return existsSync(folder) ? [] : [...missingFolders(folder), folder];
}

async function write({ path, before, after, executable }: Step): Promise<void> {
  if (after === undefined) return rm(path, { force: true });
  const { default: writeAtomically } = await import('write-file-atomic');
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  // The library follows a link only when its target exists.
  const link = before === undefined ? await readlink(path).catch(() => path) : path;
  const mode = executable ? 0o700 : before === undefined ? 0o600 : undefined;
  await writeAtomically(resolve(dirname(path), link), after, mode ? { mode } : {});
}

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
    const made = due.flatMap(({ path }) => missingFolders(path));
    const folders = [...new Set([...(prepared.receipt?.folders ?? []), ...made])];
    await receipts.update(kit, owner, () => ({ owner, folders, files: bothStates(prepared) }));

    for (const step of due) await write(step);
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
