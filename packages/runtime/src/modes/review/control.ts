// What the user does to reviews from outside a turn.
import { badInput, oneLine, plural, stoppedByRule } from '@advisor-kit/core';
import { isDismissed, isOpen, type Note, reviewRules, withState } from '@advisor-kit/core/review';
import { type Conversation, conversationId } from '@advisor-kit/core/turn';
import { record } from '../../platform/journal.js';
import type { Kit } from '../../platform/kit.js';
import { forgetNotices } from '../../platform/notices.js';
import { takeNotices } from './outbox.js';
import { changeState, printedIn, type ReviewState, reviewStates, runOf } from './state.js';
import { reviewScope, switches } from './switch.js';

export interface Stopped {
  /** Where review was on. */
  scopes: string[];
  /** The open notes that were cleared. The journal keeps their text. */
  cleared: number;
}

const dayMs = 86_400_000;

async function stop(kit: Kit, covers: (scope: string) => boolean, clearsNotes: boolean) {
  const scopes = (await switches.list(kit)).map(({ scope }) => scope).filter(covers);
  for (const scope of scopes) await switches.remove(kit, scope);

  let cleared = 0;
  function stopped(state: ReviewState): ReviewState {
    const quiet = { ...state, running: undefined, waiting: undefined, notices: [], told: [] };
    const pending = state.notes.filter((note) => note.state === 'pending').map(({ id }) => id);
    if (!clearsNotes) return { ...quiet, notes: withState(state.notes, pending, 'held') };
    cleared += state.notes.filter(isOpen).length;
    return { ...quiet, last: undefined, notes: state.notes.filter((note) => !isOpen(note)) };
  }
  for (const { conversation, scope } of await reviewStates.list(kit)) {
    if (!covers(scope)) continue;
    await changeState(kit, conversation, stopped);
    await takeNotices(kit, conversation);
  }
  for (const scope of scopes) {
    await record(kit, { mode: 'review', event: 'off', text: `Review is off in ${scope}` });
  }
  return { scopes, cleared };
}

/** Ends the scope's reviews. Only the user's word clears its open notes, as with `rejectNote`. */
export const turnReviewOff = (kit: Kit, scope = reviewScope(kit.cwd)): Promise<Stopped> =>
  stop(kit, (other) => other === scope, kit.caller === 'user');

/** Turns review off everywhere and ends every review. Notes are kept, as held. */
export const stopAllReviews = (kit: Kit): Promise<Stopped> => stop(kit, () => true, false);

export async function forgetOldConversations(kit: Kit): Promise<void> {
  const oldest = kit.now().getTime() - reviewRules.limits.keptDays * dayMs;
  for (const { conversation, lastTurnAt, notes } of await reviewStates.list(kit)) {
    const matters = notes.some((note) => note.state === 'held' || isDismissed(note));
    if (!matters && Date.parse(lastTurnAt) < oldest) {
      await reviewStates.remove(kit, conversationId(conversation));
      await forgetNotices(kit, conversation);
    }
  }
}

/** An id is made from the note, so several conversations may have it. This repository's go first. */
async function closeNote(kit: Kit, typed: string, verb: 'accept' | 'reject'): Promise<Note> {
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
  const isPrinted = found.some(({ conversation }) => conversation.host === printedIn('').host);
  if (kit.caller !== 'user' && (isPrinted || found.some((it) => it.note.state === 'held'))) {
    throw stoppedByRule(
      'user_only',
      `Only the user may ${verb} a note that is held or could fail a gate, and this command comes from an agent's shell.`,
      `Ask the user to run \`advisor review ${verb} ${id}\` in their own terminal.`,
    );
  }
  const closed = (it: Note): Note =>
    verb === 'accept'
      ? { ...it, state: 'resolved', accepted: true }
      : { ...it, state: 'rejected', accepted: undefined };
  for (const { conversation } of found) {
    await changeState(kit, conversation, (state) => ({
      ...state,
      notes: state.notes.map((it) => (it.id === id ? closed(it) : it)),
    }));
    const text = `${id}: ${note.text}`;
    await record(kit, { mode: 'review', run: runOf(conversation), event: `${verb}ed`, text });
  }
  return closed(note);
}

/** The user's word that a note is wrong. It is never delivered or held again. */
export const rejectNote = (kit: Kit, typed: string): Promise<Note> =>
  closeNote(kit, typed, 'reject');

/** The user's word that a note is right, and dealt with or taken on. It is closed in the same way. */
export const acceptNote = (kit: Kit, typed: string): Promise<Note> =>
  closeNote(kit, typed, 'accept');

/** The conversation that last finished a turn under the scope. */
export async function latestConversation(
  kit: Kit,
  scope = reviewScope(kit.cwd),
): Promise<Conversation | undefined> {
  const inScope = (await reviewStates.list(kit)).filter((state) => state.scope === scope);
  return inScope.sort((a, b) => a.lastTurnAt.localeCompare(b.lastTurnAt)).at(-1)?.conversation;
}

export function describeStopped({ scopes, cleared }: Stopped): string {
  const state = scopes.length > 0 ? 'Review is off.' : 'Review was already off here.';
  return cleared > 0 ? `${state} Cleared ${plural(cleared, 'open note')}.` : state;
}
