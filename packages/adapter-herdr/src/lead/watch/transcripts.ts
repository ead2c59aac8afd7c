// Finds the worker's transcript: the one whose last turn is on the screen.
import type { Kit } from '@advisor-kit/runtime';
import { stampOf } from '@advisor-kit/runtime/store';
import { findTranscript, type LastTurn, readLastTurn } from '@advisor-kit/runtime/transcripts';
import { transcriptFormat } from '../../delivery/transcript-count.js';
import type { SupervisorRecord } from '../record.js';
import { agrees } from './agreement.js';
import type { Reading } from './reading.js';

export interface Match {
  session: string;
  last: LastTurn;
}

export type Transcripts = ReturnType<typeof createTranscripts>;

export function createTranscripts(kit: Kit, kind: string) {
  let loading: ReturnType<typeof transcriptFormat> | undefined;
  const loadFormat = () => {
    loading ??= transcriptFormat(kit, kind);
    return loading;
  };
  const paths = new Map<string, string>();
  let cached: { stamp: string; last?: LastTurn } | undefined;

  /** A transcript that cannot be read is as good as none: the screen remains. */
  async function lastTurn(session: string): Promise<LastTurn | undefined> {
    const format = await loadFormat();
    if (!format) return undefined;
    const path = paths.get(session) ?? (await findTranscript(kit.env, format, session));
    if (!path) return undefined;
    paths.set(session, path);
    const stamp = path + stampOf([path]);
    if (cached?.stamp !== stamp) {
      cached = { stamp, last: await readLastTurn(format, path).catch(() => undefined) };
    }
    return cached.last;
  }

  async function match(reading: Reading, session: string | undefined, trusted = false) {
    const last = session === undefined ? undefined : await lastTurn(session);
    return session && last && agrees(reading, last, trusted) ? { session, last } : undefined;
  }

  /** The sessions that someone has named come first. Among the others, only a sole match counts. */
  async function search(reading: Reading, { identity, caller }: SupervisorRecord) {
    const named = (await match(reading, caller)) ?? (await match(reading, identity.conversation));
    if (named || !identity.cwd) return named;
    const found: Match[] = [];
    const recent = await (await loadFormat())?.recent?.(kit.env, identity.cwd);
    for (const { session, path } of recent ?? []) {
      paths.set(session, path);
      const one = await match(reading, session);
      if (one) found.push(one);
    }
    return found.length === 1 ? found[0] : undefined;
  }

  return {
    areKept: async () => (await loadFormat()) !== undefined,
    lastTurn,
    search,
    /** The bound session, if it still agrees with the screen. */
    bound: (reading: Reading, { session }: SupervisorRecord) => match(reading, session, true),
  };
}
