import type { Kit } from '@advisor-kit/runtime';
import {
  findTranscript,
  type LastTurn,
  readLastTurn,
} from '@advisor-kit/runtime/agents/transcripts';
import { stampOf } from '@advisor-kit/runtime/system/poll';
import { echoes, lettersOf } from '../proof.js';
import { transcriptFormat } from '../transcript-count.js';
import type { Reading } from './reading.js';
import type { SupervisorRecord } from './record.js';

// Herdr's session id can be stale or another pane's, so a transcript counts only while its last
// turn is the one on the screen.

const promptLetters = 300;
const lastWords = 40;
/** Rendering drops link targets and code fences, and adds a few words of its own. */
const sharedWords = 0.7;

function showsPrompt({ exchange }: Reading, { turn }: LastTurn): boolean {
  if (!exchange) return false;
  // What the user typed during the turn comes last, and is the last prompt on screen.
  return [turn.prompt, turn.prompt.split('\n').at(-1) ?? ''].some((text) => {
    const letters = lettersOf(text);
    return letters.length > promptLetters
      ? lettersOf(exchange.prompt).startsWith(letters.slice(0, promptLetters))
      : letters !== '' && echoes(exchange, text);
  });
}

function endsIn(text: string, other: string): boolean {
  const words = (text.slice(-4000).match(/[\p{L}\p{N}]{1,12}/gu) ?? []).slice(-lastWords);
  const letters = lettersOf(other.slice(-8000));
  return words.filter((word) => letters.includes(word)).length >= words.length * sharedWords;
}

function showsReply({ lastRows }: Reading, { turn }: LastTurn): boolean {
  const shown = lastRows.join('\n');
  const written = turn.reply.replace(/\]\([^()\s]{1,500}\)/g, ']');
  return written !== '' && endsIn(written, shown) && endsIn(shown, turn.reply);
}

/** `trusted`: this transcript has agreed before, so a prompt that is off screen is no objection. */
export function agrees(reading: Reading, last: LastTurn, trusted: boolean): boolean {
  const { exchange, screen, ending } = reading;
  if (ending === '') return false;
  const prompted = showsPrompt(reading, last);
  if (!prompted && exchange && last.turn.startedBy === 'user') return false;
  if (!last.ended) return prompted || trusted;
  if (screen.state === 'working') return false;
  if (screen.state !== 'idle') return last.turn.ending === screen.state && (prompted || trusted);
  return last.turn.ending === 'finished' ? showsReply(reading, last) : prompted && trusted;
}

// Finds the worker's transcript: the one whose last turn is on the screen.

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
