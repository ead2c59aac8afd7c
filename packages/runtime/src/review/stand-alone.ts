// A review outside any session. Its notes stay listed until they are fixed or rejected, and its result
// is kept, so that the same review is not paid for twice.
import {
  isOpen,
  isRejected,
  type Note,
  noteSchema,
  withinLimit,
  withState,
} from '@advisor-kit/core/notes';
import { reviewRules } from '@advisor-kit/core/rules/review';
import * as z from 'zod';
import { chooseAdvisor } from '../advisor/choose.js';
import { defineDocuments } from '../system/documents.js';
import { digest } from '../system/files.js';
import { withRejections } from './decisions.js';
import { reviewLimits } from './limits.js';
import { holdsQuote, isStale } from './locate.js';
import { notesInMemory, type PartsContext, type ReviewInput, reviewParts } from './parts.js';
import { type ReviewResult, reviewBrief, totalUsage, verdictOf } from './review.js';
import { readReviewState, reviewScope, standAloneReviews, updateReviewState } from './state.js';

const wholeReviews = defineDocuments({
  name: 'review-results',
  version: 1,
  schema: z.object({
    at: z.string(),
    model: z.string(),
    notes: z.array(noteSchema),
    /** The rejections that the advisor knew of. Without one of them it might have said more. */
    rejected: z.array(z.string()),
  }),
});

/** Names a review by all that could change its answer. */
async function keyOf({ kit, settings, options }: PartsContext, { parts, after }: ReviewInput) {
  const wish = { ...options, defaultEffort: reviewRules.defaultEffort };
  const { via, model, effort, baseUrl, sameFamily } = await chooseAdvisor(kit, settings, wish);
  const { guidance, tools, denyPaths } = settings;
  const limits = reviewLimits(settings, 0).maxToolCalls;
  const advisor = [via, model, effort, baseUrl, sameFamily, tools, denyPaths, limits];
  const work = [reviewScope(kit.cwd), after?.tree, parts];
  return digest(JSON.stringify([advisor, reviewBrief, guidance, work]));
}

/** The accepted notes on these files, unconfirmed, so that a second look says whether they are fixed. */
async function acceptedOn({ paths, code }: ReviewInput, stored: Note[]): Promise<Note[]> {
  const notes: Note[] = [];
  for (const note of stored.filter((it) => it.accepted && (!it.file || paths.includes(it.file)))) {
    const { line = note.line } = (await code?.place({ text: '', ...note.snapshot }, note)) ?? {};
    notes.push({ ...note, line, state: 'held' });
  }
  return notes;
}

/** Of earlier notes, the advisor is told only those that the user has decided on. */
export async function reviewAlone(
  context: PartsContext,
  input: ReviewInput,
  { rejections, fresh }: { rejections: Note[]; fresh?: boolean },
): Promise<ReviewResult & { reusedFrom?: string }> {
  const { kit } = context;
  const stored = (await readReviewState(kit, standAloneReviews(reviewScope(kit.cwd))))?.notes ?? [];
  const accepted = await acceptedOn(input, stored);
  const rejected = rejections.map(({ id }) => id);
  const key = await keyOf(context, input);

  const earlier = fresh ? undefined : await wholeReviews.read(kit, key);
  const decided = [...rejections, ...accepted];
  const inEarlier = ({ id }: Note) => earlier?.notes.find((note) => note.id === id);
  // Two findings on one line share an id, and a decision on one says nothing of the other.
  const isKnown = (note: Note) =>
    inEarlier(note) ? inEarlier(note)?.text === note.text : isRejected(note);
  if (earlier?.rejected.every((id) => rejected.includes(id)) && decided.every(isKnown)) {
    // The user may have decided on its notes since, or undone that.
    const notes = earlier.notes.map((note): Note => {
      const decision = decided.find(({ id }) => id === note.id);
      if (!decision) return { ...note, accepted: undefined };
      return isRejected(decision) ? decision : { ...note, accepted: true, state: 'delivered' };
    });
    const usage = { ...totalUsage([]), model: earlier.model };
    return { ...verdictOf(notes, true), notes, usage, reusedFrom: earlier.at };
  }

  const updateNotes = withRejections(notesInMemory(accepted), rejections);
  const result = await reviewParts({ ...context, confirmNow: true }, input, updateNotes);
  // Without a snapshot, nothing says that the files which the tools read are the same next time.
  if (!result.problem && !result.unconfirmed && input.after) {
    const { notes, usage } = result;
    const at = kit.now().toISOString();
    await wholeReviews.update(kit, key, () => ({ at, model: usage.model, notes, rejected }));
  } else if (result.notes.length > 0) {
    // An earlier result would hide what this unfinished review has found.
    await wholeReviews.remove(kit, key);
  }
  return result;
}

/**
 * Stores the notes for `review notes`, the report, `accept` and `reject`. No worker has them, so a
 * confirmed one is pending. An earlier note is resolved once its code has changed, or a whole review
 * of that code has not raised it.
 */
export async function listNotes(
  { kit, settings }: PartsContext,
  { parts, paths }: Pick<ReviewInput, 'parts' | 'paths'>,
  { notes, problem }: Pick<ReviewResult, 'notes' | 'problem'>,
): Promise<void> {
  const wasReviewed = ({ file, quote }: Note) =>
    !problem &&
    (file ? paths.includes(file) : parts.length > 0) &&
    (!quote || parts.some(({ text }) => holdsQuote(text, quote)));
  await updateReviewState(kit, standAloneReviews(reviewScope(kit.cwd)), async (state) => {
    const all = new Map(state.notes.map((note) => [note.id, note]));
    const raised = notes.filter((note) => !isRejected(note));
    const changed: Note[] = [];
    for (const note of state.notes.filter(isOpen)) {
      if (raised.some(({ id }) => id === note.id)) continue;
      const isFixed = (!note.accepted && wasReviewed(note)) || (await isStale(kit, settings, note));
      if (isFixed) changed.push({ ...note, state: 'resolved', accepted: undefined });
    }
    for (const note of withState(raised, 'pending', (it) => it.state === 'delivered')) {
      // The user may have decided on a note while the advisor reviewed.
      const known = all.get(note.id);
      if (known && isRejected(known)) continue;
      changed.push({ ...note, accepted: note.state !== 'resolved' ? known?.accepted : undefined });
    }
    if (changed.length === 0) return state;
    for (const note of changed) all.set(note.id, note);
    const lastTurnAt = kit.now().toISOString();
    return { ...state, cwd: kit.cwd, lastTurnAt, notes: withinLimit([...all.values()]) };
  });
}
