import { supervisorRules } from '@advisor-kit/core/rules/supervisor';
import type { Herdr } from '../connect.js';

export type Alarm = ReturnType<typeof createAlarm>;

/** A sleep that Herdr's events, a key or a signal cut short. */
export function createAlarm({ client, clock, signal }: Herdr) {
  let bell = new AbortController();
  let watch: { pane: string; since: number; close(): void; open: boolean } | undefined;
  const ring = () => bell.abort();
  signal.addEventListener('abort', ring);

  return {
    ring,
    async sleep(milliseconds: number): Promise<void> {
      if (!signal.aborted) await clock.sleep(milliseconds, bell.signal).catch(() => {});
      if (bell.signal.aborted) bell = new AbortController();
    },
    /** Keeps one subscription to this pane. A server that refuses it is not asked in a loop. */
    listenTo(pane: string): void {
      const isRecent =
        clock.now() - (watch?.since ?? 0) < supervisorRules.resubscribeSeconds * 1000;
      if (watch?.pane === pane && (watch.open || isRecent)) return;
      watch?.close();
      const ended = () => Object.assign(current, { open: false });
      const close = client.watch(pane, { hint: ring, ended });
      const current = { pane, since: clock.now(), close, open: true };
      watch = current;
    },
    close(): void {
      watch?.close();
      signal.removeEventListener('abort', ring);
    },
  };
}
