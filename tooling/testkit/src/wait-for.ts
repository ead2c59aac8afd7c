import { setTimeout as delay } from 'node:timers/promises';

export interface WaitOptions {
  timeoutMs?: number;
  intervalMs?: number;
  /** Names what was awaited, for the error. */
  what?: string | (() => string);
}

type Falsy = false | 0 | '' | null | undefined;

/** Polls until `check` gives something truthy, and returns that. */
export async function waitFor<T>(
  check: () => T | Falsy | Promise<T | Falsy>,
  { timeoutMs = 90_000, intervalMs = 100, what = String(check) }: WaitOptions = {},
): Promise<T> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const value = await check();
    if (value) return value;
    if (Date.now() > deadline) {
      throw new Error(`Waited ${timeoutMs} ms for ${typeof what === 'string' ? what : what()}`);
    }
    await delay(intervalMs);
  }
}
