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
import type { Chat } from './chat.js';
import type { Identity } from './panes.js';
import { echoes, lettersOf } from './screen.js';

const comparedLetters = 300;

function showsPrompt({ exchange }: Chat, { turn }: LastTurn): boolean {
  if (!exchange) return false;
  // What the user typed during the turn comes last, and is the last prompt on screen.
  return [turn.prompt, turn.prompt.split('\n').at(-1) ?? ''].some((text) => {
    const letters = lettersOf(text);
    return letters.length > comparedLetters
      ? lettersOf(exchange.prompt).startsWith(letters.slice(0, comparedLetters))
      : letters !== '' && echoes(exchange, text);
  });
}

/** Not every word need be there: rendering drops link targets and code fences, and adds its own. */
function lastWordsAreIn(text: string, other: string): boolean {
  const words = (text.slice(-4000).match(/[\p{L}\p{N}]{1,12}/gu) ?? []).slice(-40);
  const letters = lettersOf(other.slice(-8000));
  return words.filter((word) => letters.includes(word)).length >= words.length * 0.7;
}

function showsReply({ blocks }: Chat, { turn }: LastTurn): boolean {
  const shown = blocks.at(-1)?.rows.join('\n') ?? '';
  const written = turn.reply.replace(/\]\([^()\s]{1,500}\)/g, ']');
  return written !== '' && lastWordsAreIn(written, shown) && lastWordsAreIn(shown, turn.reply);
}

/**
 * Whether a transcript's last turn is the one on the screen. A `trusted` transcript has agreed
 * before, so it is no objection that its prompt is off the screen.
 */
function agrees(chat: Chat, last: LastTurn, trusted: boolean): boolean {
  const { exchange, screen, ending } = chat;
  if (ending === '') return false;
  const prompted = showsPrompt(chat, last);
  if (!prompted && exchange && last.turn.startedBy === 'user') return false;
  if (!last.ended) return prompted || trusted;
  if (screen.state === 'working') return false;
  if (screen.state !== 'idle') return last.turn.ending === screen.state && (prompted || trusted);
  return last.turn.ending === 'finished' ? showsReply(chat, last) : prompted && trusted;
}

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
