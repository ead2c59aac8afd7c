import { readdirSync, readFileSync, renameSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCodeOf, stoppedByRule } from '@advisor-kit/core';
import { makePrivateFolder, safeName } from './files.js';
import type { Kit } from './kit.js';

/** A process id with enough beside it to tell the process from a later one with the same id. */
export interface ProcessIdentity {
  pid: number;
  birth: string;
}

const bootClockSlackSeconds = 120;
const bootTime = () => Math.round(Date.now() / 1000 - uptime());

function linuxBirth(pid: number): string | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    if (fields[0] === 'Z') return 'ended';
    const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').slice(0, 8);
    return `${boot}x${fields[19]}`;
  } catch {
    return undefined;
  }
}

export const identifyProcess = (pid: number = process.pid): ProcessIdentity => ({
  pid,
  birth: linuxBirth(pid) ?? String(bootTime()),
});

export function isRunning({ pid, birth }: ProcessIdentity): boolean {
  if (!(pid > 0)) return false;
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (errorCodeOf(error) !== 'EPERM') return false;
  }
  // Without /proc, the time of the last boot is the only evidence of a reused id.
  if (/^\d+$/.test(birth)) return Math.abs(Number(birth) - bootTime()) < bootClockSlackSeconds;
  return linuxBirth(pid) === birth;
}

// A lock is a folder that holds one file named after its owner. Renaming a folder into place is
// atomic, and removing a dead owner's file cannot remove its successor's. Lock libraries judge by
// age instead, which loses a live owner's lock after a laptop's sleep and delays every recovery.
// Its file calls are synchronous: each takes microseconds, and a step makes hundreds, which would
// each wait for a turn in the thread pool on a busy machine.

export interface Lock {
  release(): Promise<void>;
}

type Home = Pick<Kit, 'home'>;

const defaultWaitMs = 60_000;
const takenCodes = new Set(['ENOTEMPTY', 'EEXIST', 'EPERM']);
const lockPath = ({ home }: Home, name: string) => join(home, 'locks', safeName(name));

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // It is gone, or has a new owner.
  }
}

function owners(path: string): (ProcessIdentity & { file: string })[] {
  try {
    return readdirSync(path).map((file) => {
      const [pid, birth = ''] = file.split('-');
      return { pid: Number(pid), birth, file };
    });
  } catch (error) {
    if (errorCodeOf(error) === 'ENOENT') return [];
    throw error;
  }
}

/** The living process that holds the lock, if any. */
export async function lockHolder(kit: Home, name: string): Promise<ProcessIdentity | undefined> {
  const owner = owners(lockPath(kit, name)).find(isRunning);
  return owner && { pid: owner.pid, birth: owner.birth };
}

/** Takes the lock unless a living process holds it. */
export async function tryLock(kit: Home, name: string): Promise<Lock | undefined> {
  const path = lockPath(kit, name);
  for (const owner of owners(path)) {
    if (isRunning(owner)) return undefined;
    rmSync(join(path, owner.file), { force: true });
  }
  removeIfEmpty(path);

  const { pid, birth } = identifyProcess();
  const file = `${pid}-${birth}-${Math.random().toString(36).slice(2)}`;
  const staging = join(dirname(path), `.${file}`);
  makePrivateFolder(staging);
  writeFileSync(join(staging, file), '', { mode: 0o600 });
  try {
    renameSync(staging, path);
  } catch (error) {
    rmSync(staging, { recursive: true, force: true });
    if (takenCodes.has(errorCodeOf(error) ?? '')) return undefined;
    throw error;
  }
  return {
    async release() {
      rmSync(join(path, file), { force: true });
      removeIfEmpty(path);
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
