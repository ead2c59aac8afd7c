// Reads the conversation on a worker's screen, and tells what has happened since the last turn that
// the supervisor handled. Herdr's `idle` plays no part, because it often shows in mid-turn.
import { herdrRules } from '@advisor-kit/core/rules/herdr';
import type { LastTurn } from '@advisor-kit/runtime/agents/transcripts';
import { digest } from '@advisor-kit/runtime/system/files';
import * as z from 'zod';
import { isIndented, matches, screenProfile } from './input-box.js';
import type { PaneView } from './panes.js';
import { exchangesIn, lettersOf } from './screen.js';

/** How a prompt begins. The cursor holds only digests, so that no screen text is stored. */
const openingSchema = z.object({ length: z.number(), digest: z.string() });
type Opening = z.infer<typeof openingSchema>;

export const cursorSchema = z.object({
  /** Rises with each handled turn, and tells two turns with the same words apart. */
  count: z.number(),
  /** The conversation as it stood when the supervisor last dealt with it. */
  handled: z
    .object({
      state: z.string(),
      ending: z.string(),
      prompt: openingSchema.optional(),
      terminal: z.string(),
      sequence: z.number(),
      /** The transcript's id for that turn. */
      turn: z.string().optional(),
    })
    .optional(),
  /** A turn that is known to have begun since. */
  begun: z
    .object({ by: z.enum(['user', 'kit', 'host']), prompt: openingSchema.optional() })
    .optional(),
  /** Prompts in a row that got no reply. */
  lost: z.number(),
});
type Cursor = z.infer<typeof cursorSchema>;

const shortDigest = (text: string) => digest(text).slice(0, 16);

export function openingOf(text: string | undefined): Opening | undefined {
  if (text === undefined) return undefined;
  const letters = lettersOf(text.split('\n', 1)).slice(0, 40);
  return { length: letters.length, digest: shortDigest(letters) };
}

export const opensWith = (text: string, opening: Opening): boolean =>
  shortDigest(lettersOf(text).slice(0, opening.length)) === opening.digest;

/** Prompts and replies, oldest first. Each `ending` survives scrolling and a change of width. */
function blocksOf(agent: string, history: readonly string[]) {
  const { prompt = [], reply = [] } = screenProfile(agent) ?? {};
  // A reply that began above the screen has no mark of its own.
  const isNew = history.some((row) => matches(herdrRules.patterns.greeting, row));
  const blocks = [{ kind: isNew ? 'other' : 'reply', rows: [] as string[] }];
  for (const row of history) {
    if (isIndented(row)) blocks.at(-1)?.rows.push(row);
    else if (matches(prompt, row)) blocks.push({ kind: 'prompt', rows: [row] });
    else blocks.push({ kind: matches(reply, row) ? 'reply' : 'other', rows: [row] });
  }
  return blocks
    .filter(({ kind, rows }) => kind !== 'other' && rows.some((row) => row.trim()))
    .map((block) => ({ ...block, ending: shortDigest(lettersOf(block.rows).slice(-120)) }));
}

type Block = ReturnType<typeof blocksOf>[number];
const isPrompt = (block?: Block) => block?.kind === 'prompt';
/** The host runs a prompt that starts with `/` or `!` itself. */
const isCommand = (block?: Block) => isPrompt(block) && /^. [/!]/.test(block?.rows[0] ?? '');

export type Chat = ReturnType<typeof readChat>;

export function readChat(view: PaneView) {
  const { kind, screen } = view;
  // Above a long reply, hosts pin the start of its prompt to the first row.
  const isPinned = exchangesIn(kind, screen.history.slice(0, 1)).length > 0;
  const history = screen.history.slice(isPinned ? 1 : 0);
  const blocks = blocksOf(kind, history);
  const exchanges = exchangesIn(kind, history);
  while (screen.state === 'idle' && isCommand(blocks.at(-1))) {
    blocks.pop();
    exchanges.pop();
  }
  const exchange = exchanges.at(-1);
  const [prompt] = exchange?.prompt.join('\n').split(/\n\s*⎿/, 1) ?? [];
  return {
    ...view,
    blocks,
    /** How the last block ends. Empty for a conversation with nothing in it. */
    ending: blocks.at(-1)?.ending ?? '',
    /** The last exchange, while its prompt is on screen. */
    exchange,
    /** That prompt, without the rows that a host puts under it. */
    prompt: prompt?.trim(),
    /** The last prompt has had a reply, or a notice of why not. */
    answered: blocks.at(-1)?.kind === 'reply' || screen.notice !== null,
    scrolled: screen.history.slice(-2).some((row) => matches(herdrRules.patterns.scrolled, row)),
  };
}

/** Whether the conversation ends as it did when it was last handled. */
export function isUnchanged({ handled }: Cursor, { ending, prompt, screen }: Chat): boolean {
  if (handled?.ending !== ending) return false;
  if (screen.state === 'interrupted' && handled.state !== screen.state) return false;
  return !handled.prompt || prompt === undefined || opensWith(prompt, handled.prompt);
}

/** The blocks after the handled turn. Undefined when that turn is off the screen. */
function sinceHandled({ handled }: Cursor, blocks: Block[]): Block[] | undefined {
  const at = blocks.findLastIndex(({ ending }) => ending === handled?.ending);
  return at < 0 ? undefined : blocks.slice(at + 1);
}

/** Who began a turn that no message of the lead's began. */
export function starterOf(cursor: Cursor, { screen, blocks, prompt }: Chat): 'user' | 'host' {
  const hasEnded = screen.state !== 'working';
  const since = sinceHandled(cursor, hasEnded ? blocks.slice(0, -1) : blocks);
  if (since) return (hasEnded && isPrompt(blocks.at(-1))) || since.some(isPrompt) ? 'user' : 'host';
  return cursor.begun?.by === 'host' && prompt === undefined ? 'host' : 'user';
}

function wasTakenBack({ begun }: Cursor, { prompt, ending, screen }: Chat, unchanged: boolean) {
  if (!begun?.prompt || begun.by === 'host' || screen.state !== 'idle') return false;
  if (screen.draft && opensWith(screen.draft, begun.prompt)) return unchanged || ending === '';
  return unchanged && prompt !== undefined && !opensWith(prompt, begun.prompt);
}

type Change =
  | 'none'
  | 'ended'
  /** A prompt has had no reply, or has vanished with the whole conversation. */
  | 'unanswered'
  /** Esc before any output, which leaves no notice and returns the prompt to the box. */
  | 'taken_back'
  | 'cleared'
  /** Another part of the conversation is showing, with no sign of a turn. */
  | 'scrolled';

/** What a screen at rest means. `last` is the transcript's last turn, if it agrees with it. */
export function changeSince(cursor: Cursor, chat: Chat, last?: LastTurn): Change {
  const { handled, begun } = cursor;
  const { agent, ending, answered } = chat;
  const unchanged = isUnchanged(cursor, chat);
  if (last?.ended && handled?.turn) {
    if (last.turn.id !== handled.turn) return 'ended';
    if (!begun) return 'none';
  }
  if (wasTakenBack(cursor, chat, unchanged)) return 'taken_back';
  if (unchanged && !begun) return 'none';
  if (ending === '') return begun || !handled ? 'unanswered' : 'cleared';
  if (last ? !last.ended : !answered) return 'unanswered';
  if (begun || !handled || chat.screen.notice) return 'ended';

  // The whole turn passed between two looks, or while no supervisor ran.
  const since = sinceHandled(cursor, chat.blocks);
  const statusMoved =
    agent.terminal_id !== handled.terminal || agent.state_change_seq !== handled.sequence;
  if (statusMoved || handled.ending === '') return 'ended';
  if (!since) return 'scrolled';
  return since.length === 0 || since.some(isPrompt) ? 'ended' : 'none';
}

/** The cursor once this screen has been dealt with. */
export function cursorAfter({ count, lost }: Cursor, chat: Chat, turn?: string): Cursor {
  const { terminal_id: terminal, state_change_seq: sequence } = chat.agent;
  const shown = { state: chat.screen.state, ending: chat.ending, prompt: openingOf(chat.prompt) };
  return { count: count + 1, handled: { ...shown, terminal, sequence, turn }, lost };
}
