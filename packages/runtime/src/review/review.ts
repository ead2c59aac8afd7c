// One review of some work: a first look, and a second one at the serious notes that cannot wait.
// The caller says where the notes are kept, and tells the user the result.
import { addUsage, fenced, noUsage, oneLine, plural, type Usage } from '@advisor-kit/core';
import {
  applyReview,
  bySeverity,
  describeNote,
  inSameFile,
  isDecided,
  isRejected,
  isUnconfirmed,
  type Note,
  noteBrief,
  noteHeadline,
  type RaisedNote,
} from '@advisor-kit/core/notes';
import type { Choice, Worker } from '@advisor-kit/core/pairing';
import { reviewRules } from '@advisor-kit/core/rules/review';
import type { Settings } from '@advisor-kit/core/settings';
import { ask } from '../advisor/ask.js';
import type { Advisor, CallFailure } from '../advisor/call.js';
import { describeReads } from '../advisor/file-tools.js';
import { pairingNotice } from '../advisor/track-record.js';
import { record } from '../system/journal.js';
import type { Kit } from '../system/kit.js';
import type { Evidence, Snapshot } from '../workspace/changed-files.js';
import { reviewLimits } from './limits.js';
import { type ChangedCode, codeNow, placeNote, unconfirmStaleNotes } from './locate.js';
import { incompleteReply, reviewFormat, secondLookFormat } from './reply.js';
import { type NoteStore, newNoteId } from './state.js';

/** Which advisor is asked, and which mode and run its calls are counted under. */
export interface ReviewOptions {
  mode: 'review' | 'eval';
  run?: string;
  choice?: Choice;
  worker?: Worker;
  /** Asked in place of the one that pairing would choose. */
  advisor?: Advisor;
}

export interface ReviewContext {
  kit: Kit;
  settings: Settings;
  options: ReviewOptions;
  work: Evidence;
  snapshot: Note['snapshot'];
  updateNotes: NoteStore;
  /** No later review will come, so concerns get their second look now, as blockers always do. */
  confirmNow?: boolean;
  /** Whether the work includes this unconfirmed note's code. If not, the note stays as it is. */
  covers?(note: Note): boolean;
  /** Where the notes' code is found, if not in the working tree. */
  code?: ChangedCode;
  /** What the advisor's tools read, if not the working tree. */
  revision?: Snapshot;
  /** Somebody asked for this review, so its limits grow with its size. Otherwise it is a turn's. */
  requested?: boolean;
}

export type Verdict =
  | { outcome: 'clean' | 'findings'; problem?: undefined }
  | { outcome: 'partial' | 'not_reviewed'; problem: CallFailure };

export type ReviewResult = Verdict & {
  /** What this review raised or resolved, and what is still unconfirmed. */
  notes: Note[];
  /** Why a second look left a note unconfirmed. */
  unconfirmed?: CallFailure;
  /** The model is that of the last call. */
  usage: Usage & { model: string; durationMs: number };
};

const maxNotesPerLook = 20;
const maxClosedNotesShown = 10;
const maxDecidedNotesShown = 30;
const { headings } = reviewRules;

export const noSecondLook = 'No second look, so a note stays unconfirmed';

// The reply's format is spelled out, since a host's own route and some servers take no schema.
export const reviewBrief = [reviewRules.brief, noteBrief, reviewRules.replyFormat].join('\n\n');

export const totalUsage = (calls: readonly (Usage & { durationMs: number })[]) => ({
  ...calls.reduce<Usage>(addUsage, noUsage),
  durationMs: calls.reduce((sum, { durationMs }) => sum + durationMs, 0),
});

const section = (heading: string, lines: string[]) =>
  lines.length > 0 ? [[heading, ...lines].join('\n')] : [];

const withQuote = (note: Note) =>
  note.quote ? `${describeNote(note)}\nIt quoted:\n${fenced(note.quote)}` : describeNote(note);

/** Each note with the code that it is about, as that now stands. */
async function describeWithCode({ kit, settings, code }: ReviewContext, notes: Note[]) {
  const lines: string[] = [];
  for (const note of notes) {
    const now = await (code?.excerpt(note) ?? codeNow(kit, settings, note));
    lines.push(withQuote(note));
    if (now !== undefined) lines.push(`That file now:\n${fenced(now)}`);
  }
  return lines;
}

function questionOf(
  { kit, settings, options, work, confirmNow, revision, requested }: ReviewContext,
  sections: string[],
) {
  return {
    ...options,
    brief: reviewBrief,
    // The work comes first, so that a second look starts with a prefix that the provider has cached.
    prompt: [work.text, ...sections].filter(Boolean).join('\n\n'),
    revision,
    defaultEffort: reviewRules.defaultEffort,
    // The user or their script has asked for this one review.
    byHand: confirmNow && kit.caller === 'user',
    automatic: !requested,
    ...reviewLimits(settings, requested ? work.text.length : undefined),
  };
}

/** `touched` has the ids of the notes that the reply raised or resolved. */
async function firstLook(context: ReviewContext, known: Note[]) {
  const { kit, settings, work, snapshot, code, covers = () => true } = context;
  const shown = known
    .filter(isUnconfirmed)
    .filter(covers)
    .sort(bySeverity)
    .slice(0, maxNotesPerLook);
  const closed = known.filter(({ state }) => state === 'pending' || state === 'delivered');
  const rejected = known.filter((it) => isRejected(it) && work.text.includes(it.file ?? ''));
  const question = questionOf(context, [
    ...section(headings.closed, closed.slice(-maxClosedNotesShown).map(noteHeadline)),
    ...section(headings.rejected, rejected.slice(-maxDecidedNotesShown).map(withQuote)),
    ...section(headings.unconfirmed, await describeWithCode(context, shown)),
  ]);
  // A reply that is no review may still name a fault, so the user is shown it.
  let refused = '';
  async function onRefused(_fault: string, reply = '') {
    refused ||= oneLine(reply, 300);
  }
  const call = await ask(kit, settings, { ...question, ...reviewFormat(known), onRefused });
  if (!call.ok) {
    const said = refused && ` It had replied: "${refused}"`;
    const problem = { ...call.failure, message: call.failure.message + said };
    return { call, touched: [] as string[], problem };
  }

  const { notes, problem } = call.value;
  const evidence = { text: work.text, at: snapshot.at };
  const raised: RaisedNote[] = [];
  for (const note of notes) {
    raised.push(await (code?.place(evidence, note) ?? placeNote(kit, settings, evidence, note)));
  }
  const complete = !problem && work.gaps.length === 0;
  const reply = { raised, shown: shown.map(({ id }) => id), complete, snapshot, newId: newNoteId };
  let touched: string[] = [];
  await context.updateNotes((current) => {
    const applied = applyReview(current, reply);
    touched = applied.touched;
    return applied.notes;
  });
  return { call, touched, problem };
}

/**
 * Tries to refute each note. It gets the first look's work and what that `read`, so it may withdraw
 * one. `repeated` has the ids of the decided notes that turned out to be raised again in other words.
 */
async function secondLook(context: ReviewContext, shown: Note[], read: string) {
  const { kit, settings } = context;
  const snapshot = { ...context.snapshot, at: kit.now().toISOString() };
  const mayRepeat = (note: Note, other: Note) => !note.accepted && inSameFile(note, other);
  const decided = (await context.updateNotes((notes) => notes))
    .filter((other) => isDecided(other) && shown.some((note) => mayRepeat(note, other)))
    .slice(-maxDecidedNotesShown);
  const call = await ask(kit, settings, {
    ...questionOf(context, [
      read,
      ...section(headings.decided, decided.map(withQuote)),
      ...section(headings.secondLook, await describeWithCode(context, shown)),
    ]),
    ...secondLookFormat(shown, decided),
  });
  if (!call.ok) return { call, problem: call.failure, repeated: [] };

  // A note that is answered both ways is not refuted.
  const standingLast = call.value.answers.toSorted((a, b) => Number(a.stands) - Number(b.stands));
  const answers = new Map(standingLast.map((answer) => [answer.id, answer]));
  const repeated: string[] = [];
  function answered(note: Note): Note[] {
    const answer = answers.get(note.id);
    // The user may have decided on the note while the advisor looked at it.
    if (!isUnconfirmed(note) || !answer) return [note];
    const same = decided.find((it) => it.id === answer.repeats && mayRepeat(note, it));
    if (same) repeated.push(same.id);
    if (same) return [];
    return answer.stands
      ? [{ ...note, state: 'pending', snapshot }]
      : [{ ...note, state: 'resolved', accepted: undefined }];
  }
  await context.updateNotes((notes) => notes.flatMap(answered));
  const missing = shown.map(({ id }) => id).filter((id) => !answers.has(id));
  const message = `The advisor gave no answer for ${missing.join(', ')}.`;
  const problem = missing.length > 0 ? incompleteReply('unanswered', message) : undefined;
  return { call, problem, repeated };
}

/** As many second looks as it takes to ask about every note, unless one fails. */
export async function confirmNotes(context: ReviewContext, notes: Note[], read = '') {
  const looks: Awaited<ReturnType<typeof secondLook>>[] = [];
  for (let at = 0; at < notes.length && !looks.at(-1)?.problem; at += maxNotesPerLook) {
    context.kit.progress(`The advisor is taking a second look at ${plural(notes.length, 'note')}`);
    const shown = notes.slice(at, at + maxNotesPerLook).sort(bySeverity);
    looks.push(await secondLook(context, shown, read));
  }
  return looks;
}

/** An unfounded note cites code that is not there. Nobody acts on it, but the review is not clean. */
const isFinding = (note: Note) =>
  !isRejected(note) && (note.state !== 'resolved' || note.unfounded);

/** `reviewedSome` says that the advisor reviewed at least a part of the work. */
export function verdictOf(notes: Note[], reviewedSome: boolean, problem?: CallFailure): Verdict {
  if (problem) return { outcome: reviewedSome ? 'partial' : 'not_reviewed', problem };
  return { outcome: notes.some(isFinding) ? 'findings' : 'clean' };
}

function leftOut({ gaps }: Evidence): CallFailure | undefined {
  if (gaps.length === 0) return undefined;
  const remedy = 'Review the rest in smaller pieces, or read it yourself.';
  return { code: 'left_out', message: `Left out: ${gaps.join('; ')}.`, remedy };
}

export async function review(context: ReviewContext): Promise<ReviewResult> {
  const { kit, settings, work, snapshot, updateNotes, confirmNow } = context;
  const { mode, run } = context.options;
  const readNotes = () => updateNotes((notes) => notes);
  const known = await updateNotes((notes) => unconfirmStaleNotes(kit, settings, notes));
  kit.progress('The advisor is reviewing');
  const first = await firstLook(context, known);

  const needsSecondLook = (note: Note) =>
    note.accepted
      ? (context.covers?.(note) ?? true)
      : first.touched.includes(note.id) && (confirmNow || note.severity === 'blocker');
  const serious = (await readNotes()).filter(isUnconfirmed).filter(needsSecondLook);
  const secondLooks = await confirmNotes(context, serious, describeReads(first.call.reads));

  const all = await readNotes();
  const ids = new Set([
    ...first.touched,
    ...serious.map(({ id }) => id),
    ...secondLooks.flatMap(({ repeated }) => repeated),
    ...all.filter(isUnconfirmed).map(({ id }) => id),
  ]);
  const notes = [...ids].flatMap((id) => all.filter((note) => note.id === id));
  const reviewedSome = !first.problem || first.touched.length > 0;
  const verdict = verdictOf(notes, reviewedSome, first.problem ?? leftOut(work));
  const text =
    verdict.problem?.message ?? (notes.map(noteHeadline).join('\n') || 'Nothing to raise.');
  await record(kit, { mode, run, event: verdict.outcome, text, data: { snapshot, notes } });

  const { advisor } = (secondLooks.at(-1) ?? first).call;
  const notice = await pairingNotice(kit, advisor);
  if (notice) kit.warn(notice);
  const calls = [first, ...secondLooks].map(({ call }) => ({
    ...call.usage,
    durationMs: call.durationMs,
  }));
  const usage = { ...totalUsage(calls), model: advisor.model };
  return { ...verdict, notes, unconfirmed: secondLooks.at(-1)?.problem, usage };
}
