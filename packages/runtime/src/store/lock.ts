// A lock is a folder that holds one file named after its owner. Renaming a folder into place is
// atomic, and removing a dead owner's file cannot remove its successor's. Lock libraries judge by
// age instead, which loses a live owner's lock after a laptop's sleep and delays every recovery.
import { mkdir, readdir, rename, rm, rmdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCodeOf, stoppedByRule } from '@advisor-kit/core';
import type { Kit } from '../kit.js';
import { makePrivateFolder, safeName, unlessMissing } from './files.js';
import { identifyProcess, isRunning, type ProcessIdentity } from './process-identity.js';

export interface Lock {
  release(): Promise<void>;
}

type Home = Pick<Kit, 'home'>;

const defaultWaitMs = 60_000;
const takenCodes = new Set(['ENOTEMPTY', 'EEXIST', 'EPERM']);
const lockPath = ({ home }: Home, name: string) => join(home, 'locks', safeName(name));
const removeIfEmpty = (folder: string) => rmdir(folder).catch(() => {});

async function owners(path: string): Promise<(ProcessIdentity & { file: string })[]> {
  return ((await unlessMissing(readdir(path))) ?? []).map((file) => {
    const [pid, birth = ''] = file.split('-');
    return { pid: Number(pid), birth, file };
  });
}

/** The living process that holds the lock, if any. */
export async function lockHolder(kit: Home, name: string): Promise<ProcessIdentity | undefined> {
  const owner = (await owners(lockPath(kit, name))).find(isRunning);
  return owner && { pid: owner.pid, birth: owner.birth };
}

/** Takes the lock unless a living process holds it. */
export async function tryLock(kit: Home, name: string): Promise<Lock | undefined> {
  const path = lockPath(kit, name);
  for (const owner of await owners(path)) {
    if (isRunning(owner)) return undefined;
    await rm(join(path, owner.file), { force: true });
  }
  await removeIfEmpty(path);

  const { pid, birth } = identifyProcess();
  const file = `${pid}-${birth}-${Math.random().toString(36).slice(2)}`;
  const staging = join(dirname(path), `.${file}`);
  await makePrivateFolder(dirname(path));
  await mkdir(staging, { mode: 0o700 });
  await writeFile(join(staging, file), '', { mode: 0o600 });
  try {
    await rename(staging, path);
  } catch (error) {
    await rm(staging, { recursive: true, force: true });
    if (takenCodes.has(errorCodeOf(error) ?? '')) return undefined;
    throw error;
  }
  return {
    async release() {
      await rm(join(path, file), { force: true });
      await removeIfEmpty(path);
    },
  };
}

/** Runs `work` under the lock, which is not re-entrant. Throws `busy` after `waitMs`. */
export async function withLock<T>(
  kit: Home,
  name: string,
  work: () => T | Promise<T>,
  { waitMs = defaultWaitMs, signal }: { waitMs?: number; signal?: AbortSignal } = {},
): Promise<T> {
  const deadline = performance.now() + waitMs;
  for (let attempt = 1; ; attempt++) {
    const lock = await tryLock(kit, name);
    if (lock) {
      try {
        return await work();
      } finally {
        await lock.release();
      }
    }
    if (performance.now() >= deadline) {
      const holder = await lockHolder(kit, name);
      throw stoppedByRule(
        'busy',
        `Another advisor process${holder ? ` (${holder.pid})` : ''} is still using ${name}.`,
        'Wait for it to finish, then try again.',
      );
    }
    await sleep(Math.min(attempt * 4, 100) * (0.5 + Math.random()), undefined, { signal });
  }
}
