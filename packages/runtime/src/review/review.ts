import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  addUsage,
  fenced,
  formatCount,
  isAdvisorError,
  noUsage,
  plural,
  type Usage,
} from '@advisor-kit/core';
import { agentOf } from '@advisor-kit/core/agents';
import {
  applyReview,
  bySeverity,
  describeNote,
  describeNotesByState,
  isDismissed,
  type Note,
  noteHeadline,
  noteKey,
  type RaisedNote,
  reviewReplySchema,
  secondLookSchema,
  withState,
} from '@advisor-kit/core/notes';
import type { Choice } from '@advisor-kit/core/pairing';
import { readReply, readSecondLook } from '@advisor-kit/core/review/reply/index';
import { reviewRules } from '@advisor-kit/core/rules/review';
import type { Settings } from '@advisor-kit/core/settings';
import type { ZodType } from 'zod';
import { askAdvisor } from '../advisor/ask.js';
import { type Advisor, type CallFailure, callAdvisor } from '../advisor/call.js';
import { pairingNotice } from '../advisor/track-record.js';
import { digest } from '../system/files.js';
import { record } from '../system/journal.js';
import type { Kit } from '../system/kit.js';
import { projectRoot } from '../system/project.js';
import { readAttachment } from '../workspace/files.js';
import { type ChangedCode, codeNow, placeNote, staleIds } from './locate.js';
import {
  type ReviewJob,
  type ReviewOutcome,
  type ReviewState,
  type StateUpdate,
  withNotice,
} from './state.js';

const { brief, severities, replyFormat, headings, limits } = reviewRules;

export const reviewBrief = [
  brief,
  ['Severities:', ...severities.map(({ name, about }) => `- ${name}: ${about}`)].join('\n'),
  replyFormat,
].join('\n\n');

export interface ShownNote {
  note: Note;
  /** The code that it is about, as it now stands. */
  code?: string;
}

const describeShown = ({ note, code }: ShownNote) =>
  [
    describeNote(note),
    ...(note.quote ? [`It quoted:\n${fenced(note.quote)}`] : []),
    ...(code === undefined ? [] : [`That file now:\n${fenced(code)}`]),
  ].join('\n');

/** The work comes first, so that a second look starts with a prefix that the provider has cached. */
export function reviewPrompt(parts: {
  work: string;
  shown: readonly ShownNote[];
  notes: readonly Note[];
  secondLook: boolean;
}): string {
  const closed = parts.notes
    .filter(({ state, accepted }) => accepted || (state !== 'held' && state !== 'resolved'))
    .slice(-limits.closedPerReview);
  const section = (heading: string, lines: string[]) =>
    lines.length > 0 ? [[heading, ...lines].join('\n')] : [];
  return [
    parts.work,
    ...section(headings.closed, parts.secondLook ? [] : closed.map(noteHeadline)),
    ...section(headings[parts.secondLook ? 'secondLook' : 'held'], parts.shown.map(describeShown)),
  ].join('\n\n');
}

const { guidanceFile, limits: limits2 } = reviewRules;

/** Adds the project's guidance files. One that cannot be used warns, and the review goes on. */
export async function withGuidance(kit: Kit, settings: Settings): Promise<Settings> {
  const workspace = projectRoot(kit.cwd);
  const paths = new Set([workspace, kit.cwd].map((folder) => join(folder, guidanceFile)));
  const guidance = [...settings.guidance];
  for (const path of [...paths].filter(existsSync)) {
    try {
      const text = (await readAttachment({ ...kit, workspace }, settings, path)).text.trim();
      if (text.length > limits2.guidanceLength) {
        kit.warn(
          `Only the first ${formatCount(limits2.guidanceLength)} characters of ${path} are used.`,
        );
      }
      if (text) guidance.push(text.slice(0, limits2.guidanceLength));
    } catch (error) {
      if (!isAdvisorError(error)) throw error;
      kit.warn(`The review goes on without ${guidanceFile}. ${error.message}`);
    }
  }
  return { ...settings, guidance };
}

// One review: a look, and a second one at the serious notes that cannot wait.

export interface ReviewContext {
  kit: Kit;
  settings: Settings;
  job: ReviewJob;
  /** Applies a change to the conversation's state, wherever that is kept. */
  change(change: StateUpdate): Promise<ReviewState>;
  run?: string;
  choice?: Choice;
  advisor?: Advisor;
  /** For the journal and the budget, where it is not `review`. */
  mode?: string;
  /** No later review will come, so concerns get their second look now, as blockers always do. */
  atOnce?: boolean;
  /** Whether the work holds the code of this held note. One that it does not hold stays as it is. */
  covers?(note: Note): boolean;
  /** Where the notes' code is found, if not in the working tree. */
  code?: ChangedCode;
}

export interface ReviewResult {
  outcome: ReviewOutcome;
  /** What this review raised or resolved, and what is still held. */
  notes: Note[];
  /** Why the outcome is `not_reviewed` or `partial`. */
  problem?: CallFailure;
  /** Why a second look left a note held. */
  unconfirmed?: CallFailure;
  /** A second look that failed, or why the advisor is not the usual one. */
  warnings: string[];
  usage: Usage & { model: string; durationMs: number };
}

interface Look {
  touched: string[];
  raised: boolean;
  problem?: CallFailure;
  call: { advisor: Advisor; usage: Usage; durationMs: number };
}

/** The same note gets the same id in every run. A second note on the same code gets the next. */
export function newNoteId(raised: RaisedNote, taken: readonly Note[] = []): string {
  for (let count = 0; ; count++) {
    const id = `n-${digest(`${count} ${noteKey(raised)}`).slice(0, 6)}`;
    if (!taken.some((note) => note.id === id)) return id;
  }
}

export const noSecondLook = 'No second look, so a note stays held';
const retry = 'If it happens again, choose another model for the advisor.';

async function ask(reviewing: ReviewContext, prompt: string, schema: ZodType) {
  const { kit, settings, job, run, choice, advisor } = reviewing;
  const call = {
    mode: reviewing.mode ?? 'review',
    run,
    brief: reviewBrief,
    prompt,
    schema,
    // The user or their script has asked for this one review.
    byHand: reviewing.atOnce && kit.caller === 'user',
    isUsable: (text: string) =>
      schema !== reviewReplySchema || readReply(text).flaw?.code !== 'unreadable_reply',
    timeoutMs: settings['review.timeoutSeconds'] * 1000,
    maxToolCalls: settings['review.maxToolCalls'],
  };
  if (advisor) return callAdvisor(kit, settings, advisor, call);
  const wish = { choice, worker: job.worker, defaultEffort: reviewRules.defaultEffort };
  return askAdvisor(kit, settings, { ...call, ...wish });
}

async function readFirstLook(reviewing: ReviewContext, text: string, notes: Note[], shown: Note[]) {
  const { kit, settings, job, code } = reviewing;
  const { flaw, ...reply } = readReply(text, notes);
  const evidence = { text: job.work.text, at: job.snapshot.at };
  const raised: RaisedNote[] = [];
  for (const note of reply.notes) {
    raised.push(await (code?.place(evidence, note) ?? placeNote(kit, settings, evidence, note)));
  }
  const complete = !flaw && job.work.gaps.length === 0;
  return { raised, shown: shown.map(({ id }) => id), complete, flaw };
}

/** A second look has all that the first one had, so it can withdraw what that one raised. */
function readAnswers(text: string, shown: Note[]) {
  const { stands, flaw } = readSecondLook(text, shown);
  const raised = shown.filter(({ id }) => stands.get(id)).map((it) => ({ ...it, repeats: it.id }));
  return { raised, shown: [...stands.keys()], complete: true, flaw };
}

/** Whether a note that was just raised gets its second look now, and so is not yet called held. */
const isUrgent = ({ atOnce }: ReviewContext, { state, severity }: Note) =>
  state === 'held' && (atOnce || severity === 'blocker');

const urgentNotes = (reviewing: ReviewContext, { touched }: Look, notes: Note[]) =>
  notes.filter((note) => touched.includes(note.id) && isUrgent(reviewing, note));

async function look(reviewing: ReviewContext, notes: Note[], held: Note[], secondLook: boolean) {
  const { kit, settings, job } = reviewing;
  const snapshot = secondLook ? { ...job.snapshot, at: kit.now().toISOString() } : job.snapshot;
  const asked = held.toSorted(bySeverity).slice(0, reviewRules.limits.heldPerReview);
  const shown = [];
  for (const note of asked) {
    const code = await (reviewing.code?.excerpt(note) ?? codeNow(kit, settings, note));
    shown.push({ note, code });
  }
  const prompt = reviewPrompt({ work: job.work.text, shown, notes, secondLook });
  const schema = secondLook ? secondLookSchema(asked.map(({ id }) => id)) : reviewReplySchema;
  const call = await ask(reviewing, prompt, schema);
  const result: Look = { touched: [], raised: false, call };
  if (!call.ok) return { ...result, problem: call.failure };

  const { flaw, ...reply } = secondLook
    ? readAnswers(call.text, asked)
    : await readFirstLook(reviewing, call.text, notes, asked);
  const review = { ...reply, secondLook, snapshot, newId: newNoteId };
  await reviewing.change((state) => {
    const applied = applyReview(state.notes, review);
    result.touched = applied.touched;
    const wasHeld = (id: string) => state.notes.some((it) => it.id === id && it.state === 'held');
    // The worker gets neither kind, so the user is shown them.
    const isNewlyHeld = (note: Note) =>
      note.state === 'held' && !wasHeld(note.id) && !isUrgent(reviewing, note);
    const kept = applied.notes.filter(
      (note) => applied.touched.includes(note.id) && (note.unfounded || isNewlyHeld(note)),
    );
    const next = { ...state, notes: applied.notes };
    return kept.length > 0 ? withNotice(next, describeNotesByState(kept, noteHeadline)) : next;
  });
  return {
    ...result,
    raised: reply.raised.length > 0,
    problem: flaw && { ...flaw, remedy: retry },
  };
}

/** Of a whole review. An unfounded note is no finding to act on, and no all-clear either. */
export const outcomeOf = (notes: readonly Note[]): ReviewOutcome =>
  notes.some((note) => !isDismissed(note) && (note.state !== 'resolved' || note.unfounded))
    ? 'findings'
    : 'clean';

function judge(
  job: ReviewJob,
  first: Look,
  notes: Note[],
): Pick<ReviewResult, 'outcome' | 'problem'> {
  if (first.problem) {
    return { outcome: first.raised ? 'partial' : 'not_reviewed', problem: first.problem };
  }
  if (job.work.gaps.length > 0) {
    const message = `Left out: ${job.work.gaps.join('; ')}.`;
    const remedy = 'Review the rest in smaller pieces, or read it yourself.';
    return { outcome: 'partial', problem: { code: 'left_out', message, remedy } };
  }
  return { outcome: outcomeOf(notes) };
}

/** One notice is enough for a cause that lasts: a quota outage, a model's rest or a used-up budget. */
export function withProblem(kit: Kit, state: ReviewState, heading: string, problem: CallFailure) {
  const { code, message, remedy, resetsAt } = problem;
  const day = code.startsWith('budget_') ? kit.now().toDateString() : undefined;
  const cause = (resetsAt ?? day) && `${code} ${resetsAt ?? `${day} ${message}`}`;
  const offCommand = agentOf(state.conversation.host)?.offCommand ?? reviewRules.offCommand;
  const off = `\`${offCommand}\` turns review off.`;
  // A large turn is no reason to stop reviewing.
  const advice = code === 'left_out' ? remedy : `${remedy}\n${off}`;
  return withNotice(state, `${heading}: ${message}\n${advice}`, cause);
}

async function conclude(
  reviewing: ReviewContext,
  first: Look,
  later: Look[],
): Promise<ReviewResult> {
  const { kit, job, run } = reviewing;
  const looks = [first, ...later];
  const unconfirmed = later.find(({ problem }) => problem)?.problem;
  const touched = [...new Set(looks.flatMap((it) => it.touched))];
  const relevant = ({ notes }: ReviewState) => [
    ...touched.flatMap((id) => notes.filter((note) => note.id === id)),
    ...notes.filter(({ id, state }) => state === 'held' && !touched.includes(id)),
  ];
  const { advisor } = (later.at(-1) ?? first).call;
  const news = await pairingNotice(kit, advisor);

  const final = await reviewing.change((state) => {
    const { outcome, problem } = judge(job, first, relevant(state));
    const last = { outcome, at: kit.now().toISOString(), reason: problem?.message };
    let next: ReviewState = { ...state, last, running: undefined };
    const heading = outcome === 'partial' ? 'Only partly reviewed' : 'Not reviewed';
    if (problem) next = withProblem(kit, next, heading, problem);
    const left = urgentNotes(reviewing, first, state.notes);
    if (left.length > 0) next = withNotice(next, describeNotesByState(left, noteHeadline));
    if (unconfirmed) next = withProblem(kit, next, noSecondLook, unconfirmed);
    return news ? withNotice(next, news) : next;
  });

  const notes = relevant(final);
  const verdict = judge(job, first, notes);
  await record(kit, {
    mode: reviewing.mode ?? 'review',
    run,
    event: verdict.outcome,
    text: verdict.problem?.message ?? (notes.map(noteHeadline).join('\n') || 'Nothing to raise.'),
    data: { snapshot: job.snapshot, notes },
  });
  const usage = looks.reduce((sum, { call }) => addUsage(sum, call.usage), noUsage);
  const durationMs = looks.reduce((sum, { call }) => sum + call.durationMs, 0);
  const warnings = [
    ...(unconfirmed ? [`${noSecondLook}: ${unconfirmed.message}`] : []),
    ...(news ? [news] : []),
  ];
  const spent = { ...usage, model: advisor.model, durationMs };
  return { ...verdict, notes, unconfirmed, warnings, usage: spent };
}

/** As many calls as it takes to ask about every note, unless one fails. */
export async function lookAgain(reviewing: ReviewContext, held: Note[]): Promise<Look[]> {
  const { heldPerReview } = reviewRules.limits;
  const looks: Look[] = [];
  for (let at = 0; at < held.length && !looks.at(-1)?.problem; at += heldPerReview) {
    reviewing.kit.progress(`The advisor is taking a second look at ${plural(held.length, 'note')}`);
    looks.push(await look(reviewing, [], held.slice(at, at + heldPerReview), true));
  }
  return looks;
}

export async function review(reviewing: ReviewContext): Promise<ReviewResult> {
  const { kit, settings, change, covers = () => true } = reviewing;
  const { notes } = await change(async (state) => {
    const stale = await staleIds(kit, settings, state.notes);
    return stale.length > 0 ? { ...state, notes: withState(state.notes, stale, 'held') } : state;
  });
  const held = notes.filter((note) => note.state === 'held' && covers(note));
  kit.progress('The advisor is reviewing');
  const first = await look(reviewing, notes, held, false);

  const after = (await change((state) => state)).notes;
  const urgent = urgentNotes(reviewing, first, after);
  return conclude(reviewing, first, await lookAgain(reviewing, urgent));
}
