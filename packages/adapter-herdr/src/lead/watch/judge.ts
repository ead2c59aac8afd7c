// What a screen that has come to rest means. Herdr's `idle` plays no part in it.
import type { LastTurn } from '@advisor-kit/runtime/transcripts';
import type { Cursor } from '../record.js';
import { openingOf, opensWith, type Reading } from './reading.js';

export type Finding =
  /** Nothing has happened since the last handled turn. */
  | 'known'
  | 'ended'
  /** A prompt has had no reply, or has vanished with the whole conversation. */
  | 'unanswered'
  /** Esc before any output, which leaves no notice and returns the prompt to the box. */
  | 'taken_back'
  | 'cleared'
  /** Another part of the conversation is showing, with no sign of a turn. */
  | 'elsewhere';

/** Whether the conversation ends as it did when it was last handled. */
export function isUnchanged({ handled }: Cursor, { ending, prompt, screen }: Reading): boolean {
  if (handled?.ending !== ending) return false;
  if (screen.state === 'interrupted' && handled.state !== screen.state) return false;
  return !handled.prompt || prompt === undefined || opensWith(prompt, handled.prompt);
}

/** What follows the handled turn. Undefined when that is off the screen. */
function sinceHandled({ handled }: Cursor, { marks }: Reading) {
  const at = marks.findLastIndex(({ ending }) => ending === handled?.ending);
  return at < 0 ? undefined : marks.slice(at + 1);
}

/** Who began a turn that no message of the lead's began. */
export function starterOf(cursor: Cursor, reading: Reading): 'user' | 'host' {
  const earlier = reading.screen.state === 'working' ? reading.marks : reading.marks.slice(0, -1);
  const since = sinceHandled(cursor, { ...reading, marks: earlier });
  const ownPrompt =
    earlier.length < reading.marks.length && reading.marks.at(-1)?.kind === 'prompt';
  if (since) return ownPrompt || since.some(({ kind }) => kind === 'prompt') ? 'user' : 'host';
  return cursor.begun?.by === 'host' && reading.prompt === undefined ? 'host' : 'user';
}

function wasTakenBack(cursor: Cursor, reading: Reading): boolean {
  const { begun } = cursor;
  const { prompt, ending, screen } = reading;
  if (!begun?.prompt || begun.by === 'host' || screen.state !== 'idle') return false;
  const unchanged = isUnchanged(cursor, reading);
  if (screen.draft && opensWith(screen.draft, begun.prompt)) return unchanged || ending === '';
  return unchanged && prompt !== undefined && !opensWith(prompt, begun.prompt);
}

/** `last` is the transcript's last turn, where that agrees with the screen. */
export function judge(cursor: Cursor, reading: Reading, last?: LastTurn): Finding {
  const { handled, begun } = cursor;
  const { agent, ending, answered } = reading;
  const unchanged = isUnchanged(cursor, reading);
  if (last?.ended && handled?.turn) {
    if (last.turn.id !== handled.turn) return 'ended';
    if (!begun) return 'known';
  }
  if (wasTakenBack(cursor, reading)) return 'taken_back';
  if (unchanged && !begun) return 'known';
  if (ending === '') return begun || !handled ? 'unanswered' : 'cleared';
  if (last ? !last.ended : !answered) return 'unanswered';
  if (begun || !handled || reading.screen.notice) return 'ended';

  // The whole turn passed between two looks, or while no supervisor ran.
  const since = sinceHandled(cursor, reading);
  if (since?.some(({ kind }) => kind === 'prompt')) return 'ended';
  const stirred =
    agent.terminal_id !== handled.terminal || agent.state_change_seq !== handled.sequence;
  if (stirred || handled.ending === '' || since?.length === 0) return 'ended';
  return since ? 'known' : 'elsewhere';
}

/** The cursor once this reading has been dealt with. */
export function past(cursor: Cursor, reading: Reading, turn?: string): Cursor {
  const { agent, screen, ending, prompt } = reading;
  const handled = {
    state: screen.state,
    ending,
    prompt: prompt === undefined ? undefined : openingOf(prompt),
    terminal: agent.terminal_id,
    sequence: agent.state_change_seq,
    turn,
  };
  return { count: cursor.count + 1, handled, lost: cursor.lost };
}
