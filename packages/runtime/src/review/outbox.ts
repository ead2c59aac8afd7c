// What waits for the worker (notes) and for the user (notices).
import { adviceMessage, isPending, withState } from '@advisor-kit/core/notes';
import { reviewRules } from '@advisor-kit/core/rules/review';
import type { Conversation } from '@advisor-kit/core/turn';
import { record } from '../system/journal.js';
import type { Kit } from '../system/kit.js';
import { changeNotices, readNotices } from '../system/notices.js';
import { loadSettings } from '../system/settings.js';
import { type ReviewState, readReviewState, reviewRunId, updateReviewState } from './state.js';

export interface Delivery {
  /** False when the notes travel with a message that is sent anyway: the user's, or the lead's. */
  startsTurn?: boolean;
}

async function currentNotes(kit: Kit, { cwd, notes }: ReviewState) {
  if (!notes.some((note) => isPending(note) && note.quote)) return notes;
  const { unconfirmStaleNotes } = await import('./locate.js');
  const there = { ...kit, cwd, warn: () => {} };
  return unconfirmStaleNotes(there, await loadSettings(there), notes);
}

/**
 * The pending notes as one labelled, bounded message, blockers first. Changes nothing. Leaves out
 * notes whose quoted code has changed. Advice may start no turn past the round cap or after Esc.
 */
export async function pendingNotes(
  kit: Kit,
  conversation: Conversation,
  { startsTurn = true }: Delivery = {},
): Promise<{ ids: string[]; text: string } | undefined> {
  const state = await readReviewState(kit, conversation);
  if (!state) return undefined;
  const mayStartTurn = !state.interrupted && state.rounds <= reviewRules.furtherRounds;
  return startsTurn && !mayStartTurn ? undefined : adviceMessage(await currentNotes(kit, state));
}

/** Safe to repeat. Returns the ids that were still pending, so it also serves as a claim. */
export async function markDelivered(
  kit: Kit,
  conversation: Conversation,
  ids: readonly string[],
  { startsTurn = true }: Delivery = {},
): Promise<string[]> {
  let claimed: string[] = [];
  await updateReviewState(kit, conversation, (state) => {
    const pending = state.notes.filter(isPending);
    claimed = pending.map(({ id }) => id).filter((id) => ids.includes(id));
    if (claimed.length === 0) return state;
    const round = startsTurn ? { rounds: state.rounds + 1, adviceStartedTurn: true } : {};
    return {
      ...state,
      ...round,
      notes: withState(state.notes, 'delivered', ({ id }) => claimed.includes(id)),
    };
  });
  if (claimed.length > 0) {
    const text = `Delivered ${claimed.join(', ')}`;
    await record(kit, { mode: 'review', run: reviewRunId(conversation), event: 'delivered', text });
  }
  return claimed;
}

/** Empties the conversation's queue: new unconfirmed notes, what was not reviewed, and the like. */
export async function takeNotices(kit: Kit, conversation: Conversation): Promise<string[]> {
  if ((await readNotices(kit, conversation)).lines.length === 0) return [];
  return (await changeNotices(kit, conversation, (queue) => ({ ...queue, lines: [] }))).lines;
}
