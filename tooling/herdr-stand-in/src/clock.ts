import { setTimeout as delay } from 'node:timers/promises';

export interface Clock {
  now(): number;
  sleep(milliseconds: number, signal?: AbortSignal): Promise<void>;
  after(milliseconds: number, action: () => void): void;
}

export const realClock: Clock = {
  now: () => Date.now(),
  sleep: (milliseconds, signal) => delay(milliseconds, undefined, { signal }),
  after: (milliseconds, action) => void setTimeout(action, milliseconds).unref(),
};

/**
 * Time jumps ahead whenever something sleeps, and runs the `after` actions that it passes. It does
 * not wait for file or socket work, so one sleeper can run ahead of a task that is busy with those.
 */
export function virtualClock(start = Date.UTC(2026, 0, 1)): Clock {
  const timers: { at: number; action(): void; wakes: boolean }[] = [];
  let now = start;
  let scheduled = false;

  function add(milliseconds: number, action: () => void, wakes: boolean) {
    const timer = { at: now + Math.max(0, milliseconds), action, wakes };
    timers.splice(timers.findLastIndex(({ at }) => at <= timer.at) + 1, 0, timer);
    schedule();
    return timer;
  }

  function schedule() {
    if (scheduled || !timers.some(({ wakes }) => wakes)) return;
    scheduled = true;
    // One timer a turn, so that whatever it wakes runs before time moves again.
    setImmediate(() => {
      scheduled = false;
      const timer = timers.some(({ wakes }) => wakes) ? timers.shift() : undefined;
      now = timer?.at ?? now;
      timer?.action();
      schedule();
    });
  }

  return {
    now: () => now,
    after: (milliseconds, action) => void add(milliseconds, action, false),
    sleep: (milliseconds, signal) =>
      new Promise((resolve, reject) => {
        signal?.throwIfAborted();
        const abort = () => {
          timers.splice(timers.indexOf(timer), 1);
          reject(signal?.reason);
        };
        const wake = () => {
          signal?.removeEventListener('abort', abort);
          resolve();
        };
        const timer = add(milliseconds, wake, true);
        signal?.addEventListener('abort', abort, { once: true });
      }),
  };
}
