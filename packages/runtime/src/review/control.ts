// What the user does to reviews from outside a turn.
import { badInput, keepEnds, oneLine, plural } from '@advisor-kit/core';
import {
  isDecided,
  isOpen,
  isPending,
  isUnconfirmed,
  maxKeptNotes,
  maxNoteLength,
  type Note,
  severities,
  withState,
} from '@advisor-kit/core/notes';
import { reviewRules } from '@advisor-kit/core/rules/review';
import { type Conversation, conversationId } from '@advisor-kit/core/turn';
import { record } from '../system/journal.js';
import type { Kit } from '../system/kit.js';
import { forgetNotices } from '../system/notices.js';
import { redact } from '../system/redaction.js';
import { takeNotices } from './outbox.js';
import {
  newNoteId,
  type ReviewState,
  reviewScope,
  reviewStates,
  reviewSwitches,
  updateReviewState,
} from './state.js';

/** How long a conversation without unconfirmed or decided notes is kept: 30 days. */
const keptMs = 30 * 86_400_000;

/** `scopes` says where review was on. The journal keeps the text of the `cleared` notes. */
async function stop(kit: Kit, covers: (scope: string) => boolean, clearsNotes: boolean) {
  const scopes = (await reviewSwitches.list(kit)).map(({ scope }) => scope).filter(covers);
  for (const scope of scopes) await reviewSwitches.remove(kit, scope);

  let cleared = 0;
  function stopped(state: ReviewState): ReviewState {
    const quiet = { ...state, running: undefined, waiting: undefined, notices: [], told: [] };
    if (!clearsNotes) return { ...quiet, notes: withState(state.notes, 'held', isPending) };
    cleared += state.notes.filter(isOpen).length;
    return { ...quiet, last: undefined, notes: state.notes.filter((note) => !isOpen(note)) };
  }
  for (const { conversation, scope } of await reviewStates.list(kit)) {
    if (!covers(scope)) continue;
    await updateReviewState(kit, conversation, stopped);
    await takeNotices(kit, conversation);
  }
  for (const scope of scopes) {
    await record(kit, { mode: 'review', event: 'off', text: `Review is off in ${scope}` });
  }
  return { scopes, cleared };
}

/** Ends the scope's reviews. Only the user clears its open notes, as with `decideNote`. */
export const turnReviewOff = (kit: Kit, scope = reviewScope(kit.cwd)) =>
  stop(kit, (other) => other === scope, kit.caller === 'user');

/** Turns review off everywhere and ends every review. Notes are kept, as unconfirmed. */
export const stopAllReviews = (kit: Kit) => stop(kit, () => true, false);

export async function forgetOldConversations(kit: Kit): Promise<void> {
  const oldest = kit.now().getTime() - keptMs;
  for (const { conversation, lastTurnAt, notes } of await reviewStates.list(kit)) {
    const matters = notes.some((note) => isUnconfirmed(note) || isDecided(note));
    if (!matters && Date.parse(lastTurnAt) < oldest) {
      await reviewStates.remove(kit, conversationId(conversation));
      await forgetNotices(kit, conversation);
    }
  }
}

/** The conversation that last finished a turn in this repository. */
export async function latestConversation(kit: Kit): Promise<Conversation | undefined> {
  const scope = reviewScope(kit.cwd);
  const inScope = (await reviewStates.list(kit)).filter((state) => state.scope === scope);
  return inScope.sort((a, b) => a.lastTurnAt.localeCompare(b.lastTurnAt)).at(-1)?.conversation;
}

export function describeStopped({ scopes, cleared }: Awaited<ReturnType<typeof stop>>): string {
  const state = scopes.length > 0 ? 'Review is off.' : 'Review was already off here.';
  return cleared > 0 ? `${state} Cleared ${plural(cleared, 'open note')}.` : state;
}

/** Adds notes that no review raised: a test of delivery, or notes from another tool. */
export async function addNotes(
  kit: Kit,
  conversation: Conversation,
  given: readonly Pick<Note, 'severity' | 'text' | 'state'>[],
  { source, scope = reviewScope(kit.cwd) }: { source: string; scope?: string },
): Promise<Note[]> {
  const snapshot = { id: source, at: kit.now().toISOString() };
  const added: Note[] = [];
  for (const note of given.slice(-maxKeptNotes)) {
    const text = keepEnds(await redact(kit, note.text), maxNoteLength);
    const id = newNoteId({ ...note, text: `${snapshot.at} ${text}` }, added);
    added.push({ ...note, id, text, snapshot });
  }
  await updateReviewState(kit, conversation, (state) => ({
    ...state,
    // The user's command lets advice start turns again, as a message of theirs does.
    ...(source === 'test' && kit.caller === 'user' && { rounds: 0, interrupted: false }),
    scope,
    notes: [...state.notes, ...added],
  }));
  return added;
}

/** The note of a delivery test. It is pending at once, whatever its severity. */
export function testNote(typed = 'nit', text = ''): Pick<Note, 'severity' | 'text' | 'state'> {
  const severity = severities.find((name) => name === typed.toLowerCase());
  if (!severity) {
    throw badInput(
      'bad_severity',
      `"${oneLine(typed, 40)}" is not a severity.`,
      `Start with one of ${severities.join(', ')}, then the note.`,
    );
  }
  return { severity, text: text.trim() || reviewRules.testNote, state: 'pending' };
}
