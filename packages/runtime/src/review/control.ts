// What the user does to reviews from outside a turn.
import { badInput, keepEnds, oneLine, plural, stoppedByRule } from '@advisor-kit/core';
import {
  isDismissed,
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
  reviewRunId,
  reviewScope,
  reviewStates,
  reviewSwitches,
  standAloneReviews,
  updateReviewState,
} from './state.js';

/** How long a conversation without unconfirmed or dismissed notes is kept: 30 days. */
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

/** Ends the scope's reviews. Only the user clears its open notes, as with `closeNote`. */
export const turnReviewOff = (kit: Kit, scope = reviewScope(kit.cwd)) =>
  stop(kit, (other) => other === scope, kit.caller === 'user');

/** Turns review off everywhere and ends every review. Notes are kept, as unconfirmed. */
export const stopAllReviews = (kit: Kit) => stop(kit, () => true, false);

export async function forgetOldConversations(kit: Kit): Promise<void> {
  const oldest = kit.now().getTime() - keptMs;
  for (const { conversation, lastTurnAt, notes } of await reviewStates.list(kit)) {
    const matters = notes.some((note) => isUnconfirmed(note) || isDismissed(note));
    if (!matters && Date.parse(lastTurnAt) < oldest) {
      await reviewStates.remove(kit, conversationId(conversation));
      await forgetNotices(kit, conversation);
    }
  }
}

/**
 * Closes a note for good: `accept` says that it is right, and `reject` that it is wrong. An id is made
 * from the note, so several conversations may have it. This repository's go first.
 */
export async function closeNote(kit: Kit, typed: string, verb: 'accept' | 'reject'): Promise<Note> {
  const id = `n-${typed.toLowerCase().replace(/^\W*(n-?)?|\W*$/g, '')}`;
  const all = (await reviewStates.list(kit)).flatMap(({ notes, conversation, cwd }) =>
    notes.filter((note) => note.id === id).map((note) => ({ note, conversation, cwd })),
  );
  const here = all.filter(({ cwd }) => reviewScope(cwd) === reviewScope(kit.cwd));
  const found = here.length > 0 ? here : all.slice(0, 1);
  const note = found[0]?.note;
  if (!note) {
    throw badInput(
      'unknown_note',
      `There is no note ${oneLine(typed, 40)}.`,
      'A review prints each note with its id, and `advisor review notes` lists the open ones.',
    );
  }
  const isPrinted = found.some(
    ({ conversation }) => conversation.host === standAloneReviews('').host,
  );
  if (kit.caller !== 'user' && (isPrinted || found.some((it) => isUnconfirmed(it.note)))) {
    throw stoppedByRule(
      'user_only',
      `Only the user may ${verb} a note that is unconfirmed or could fail a gate, and this command comes from an agent's shell.`,
      `Ask the user to run \`advisor review ${verb} ${id}\` in their own terminal.`,
    );
  }
  const accepted = verb === 'accept' || undefined;
  const closed = (it: Note): Note => ({
    ...it,
    state: accepted ? 'resolved' : 'rejected',
    accepted,
  });
  for (const { conversation } of found) {
    await updateReviewState(kit, conversation, (state) => ({
      ...state,
      notes: state.notes.map((it) => (it.id === id ? closed(it) : it)),
    }));
    const text = `${id}: ${note.text}`;
    await record(kit, { mode: 'review', run: reviewRunId(conversation), event: `${verb}ed`, text });
  }
  return closed(note);
}

export const rejectNote = (kit: Kit, typed: string) => closeNote(kit, typed, 'reject');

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
