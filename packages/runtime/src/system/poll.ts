// Polling, because file events are missed on network and container mounts, and a stat costs little.
import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Kit } from './kit.js';

const pollMs = 250;

/** Waits one polling interval, or less if the signal aborts. */
export const tick = (signal: AbortSignal): Promise<void> =>
  sleep(pollMs, undefined, { signal }).catch(() => {});

/** Differs whenever one of the files has been written, replaced, made or removed. */
export function stampOf(paths: readonly string[]): string {
  const stamp = (path: string) => {
    try {
      const info = statSync(path, { throwIfNoEntry: false });
      return info && `${info.ino} ${info.size} ${info.mtimeMs} ${info.ctimeMs}`;
    } catch {
      return 'unreadable';
    }
  };
  return paths.map(stamp).join();
}

/** Runs `work` with a signal that aborts with the kit's, or once `condition` holds. */
export async function abortWhen<T>(
  kit: Pick<Kit, 'signal'>,
  condition: () => boolean | Promise<boolean>,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const poll = async () => {
    if (await condition()) controller.abort();
  };
  // A look that fails is made again at the next interval.
  const timer = setInterval(() => poll().catch(() => {}), pollMs);
  try {
    return await work(AbortSignal.any([kit.signal, controller.signal]));
  } finally {
    clearInterval(timer);
  }
}
