import { supervisorRules } from '@advisor-kit/core/rules/supervisor';
import type { LastTurn } from '@advisor-kit/runtime/agents/transcripts';
import { digest } from '@advisor-kit/runtime/system/files';
import { screenProfile } from '../input-box.js';
import { lettersOf } from '../proof.js';
import { type Exchange, exchangesIn } from '../screen.js';
import type { Look } from '../tracking.js';
import type { Cursor, Opening } from './record.js';

// A screen's conversation, reduced to marks that survive scrolling and a change of width.

const openingLetters = 40;
const endingLetters = 120;
const greeting = new RegExp(supervisorRules.greeting);
const scrolled = new RegExp(supervisorRules.scrolled);
/** The host runs these itself. */
const localCommand = /^. [/!]/;

interface Block {
  kind: 'prompt' | 'reply' | 'other';
  rows: string[];
}

export interface Reading extends Look {
  /** Prompts and replies, oldest first, each with a mark of how it ends. */
  marks: { kind: Block['kind']; ending: string }[];
  /** The last of those marks. Empty for a conversation with nothing in it. */
  ending: string;
  /** The rows that `ending` was taken from. */
  lastRows: string[];
  /** The last exchange, while its prompt is on screen. */
  exchange?: Exchange;
  /** That prompt, without the rows that a host puts under it. */
  prompt?: string;
  /** The last prompt has had a reply, or a notice of why not. */
  answered: boolean;
  scrolled: boolean;
}

export function openingOf(text: string): Opening {
  const letters = lettersOf(text.split('\n', 1)).slice(0, openingLetters);
  return { length: letters.length, digest: digest(letters).slice(0, 16) };
}

export const opensWith = (text: string, opening: Opening): boolean =>
  digest(lettersOf(text).slice(0, opening.length)).slice(0, 16) === opening.digest;

function blocksOf(kind: string, history: readonly string[]): Block[] {
  const { prompt = '$^', reply = '$^' } = screenProfile(kind) ?? {};
  // A reply that began above the screen has no mark of its own.
  const headless = history.some((row) => greeting.test(row)) ? 'other' : 'reply';
  const blocks: Block[] = [{ kind: headless, rows: [] }];
  for (const row of history) {
    if (row === '' || row.startsWith(' ')) blocks.at(-1)?.rows.push(row);
    else if (row.match(prompt)) blocks.push({ kind: 'prompt', rows: [row] });
    else blocks.push({ kind: row.match(reply) ? 'reply' : 'other', rows: [row] });
  }
  return blocks.filter(({ kind, rows }) => kind !== 'other' && rows.some((row) => row.trim()));
}

export function readingOf(look: Look): Reading {
  const { agent, screen } = look;
  const kind = agent.agent ?? '';
  // Above a long reply, hosts pin the start of its prompt to the first row.
  const isPinned = exchangesIn(kind, screen.history.slice(0, 1)).length > 0;
  const history = screen.history.slice(isPinned ? 1 : 0);
  const blocks = blocksOf(kind, history);
  const exchanges = exchangesIn(kind, history);
  const endsInCommand = () => localCommand.test(blocks.at(-1)?.rows[0] ?? '');
  while (screen.state === 'idle' && blocks.at(-1)?.kind === 'prompt' && endsInCommand()) {
    blocks.pop();
    exchanges.pop();
  }
  const marks = blocks.map(({ kind, rows }) => ({
    kind,
    ending: digest(lettersOf(rows).slice(-endingLetters)).slice(0, 16),
  }));
  const exchange = exchanges.at(-1);
  return {
    ...look,
    marks,
    ending: marks.at(-1)?.ending ?? '',
    lastRows: blocks.at(-1)?.rows ?? [],
    exchange,
    prompt: exchange?.prompt
      .join('\n')
      .split(/\n\s*⎿/, 1)[0]
      ?.trim(),
    answered: marks.at(-1)?.kind === 'reply' || screen.notice !== null,
    scrolled: screen.history.slice(-2).some((row) => scrolled.test(row)),
  };
}

// What a screen that has come to rest means. Herdr's `idle` plays no part in it.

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
