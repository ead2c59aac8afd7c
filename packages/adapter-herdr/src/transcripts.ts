// The transcripts of the agent in a pane. Herdr's session id can be stale or another pane's, so a
// transcript is used only when something else shows that it is this pane's.
import { agentInPane } from '@advisor-kit/core/agents';
import type { Kit } from '@advisor-kit/runtime';
import { findAdapter } from '@advisor-kit/runtime/agents/registry';
import {
  findTranscript,
  type LastTurn,
  readLastTurn,
} from '@advisor-kit/runtime/agents/transcripts';
import { stampOf } from '@advisor-kit/runtime/system/poll';
import { agrees, type Chat } from './lead/chat.js';
import type { Identity } from './panes.js';

export function createTranscripts(kit: Kit, kind: string) {
  const host = agentInPane(kind)?.host;
  const paths = new Map<string, string>();
  let cached: { stamp: string; last?: LastTurn | null } | undefined;
  /** Undefined unless the agent keeps transcripts and its adapter is installed. */
  const loadFormat = async () =>
    host ? (await findAdapter(kit, host))?.transcripts?.() : undefined;

  /** Undefined before the first turn, and null if the file cannot be read: the screen remains. */
  async function lastTurn(session: string): Promise<LastTurn | undefined | null> {
    const format = await loadFormat();
    const path = format && (paths.get(session) ?? (await findTranscript(kit.env, format, session)));
    if (!path) return undefined;
    paths.set(session, path);
    const stamp = path + stampOf([path]);
    if (cached?.stamp !== stamp) {
      cached = { stamp, last: await readLastTurn(format, path).catch(() => null) };
    }
    return cached.last;
  }

  /** The session and its last turn, if that turn is the one on the screen. */
  async function match(chat: Chat, session: string | undefined, { trusted = false } = {}) {
    const last = session && (await lastTurn(session));
    return last && agrees(chat, last, trusted) ? { session, last } : undefined;
  }

  /** The sessions that someone has named come first. Among the others, only a sole match counts. */
  async function search(chat: Chat, { identity, caller }: { identity: Identity; caller?: string }) {
    const named = (await match(chat, caller)) ?? (await match(chat, identity.conversation));
    if (named || !identity.cwd) return named;
    const found = [];
    const recent = await (await loadFormat())?.recent?.(kit.env, identity.cwd);
    for (const { session, path } of recent ?? []) {
      paths.set(session, path);
      const one = await match(chat, session);
      if (one) found.push(one);
    }
    return found.length === 1 ? found[0] : undefined;
  }

  return { areKept: async () => (await loadFormat()) !== undefined, lastTurn, match, search };
}
