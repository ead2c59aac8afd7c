// Reviews the turns that wait in a conversation's queue, and tells the user how each review ended.
import { isAdvisorError, messageOf } from '@advisor-kit/core';
import { agentOf } from '@advisor-kit/core/agents';
import {
  describeNotesByState,
  isUnconfirmed,
  noteHeadline,
  reviewsAreSuspended,
} from '@advisor-kit/core/notes';
import { reviewRules } from '@advisor-kit/core/rules/review';
import type { Settings } from '@advisor-kit/core/settings';
import type { Conversation } from '@advisor-kit/core/turn';
import type { Advisor, CallFailure } from '../advisor/call.js';
import type { Kit } from '../system/kit.js';
import { lockHolder, tryLock } from '../system/lock.js';
import { abortWhen, tick } from '../system/poll.js';
import { loadSettings } from '../system/settings.js';
import type { Evidence } from '../workspace/changed-files.js';
import { readRejections, withRejections } from './decisions.js';
import { withGuidance } from './guidance.js';
import { pendingNotes } from './outbox.js';
import { confirmNotes, noSecondLook, type ReviewResult, review, type Verdict } from './review.js';
import {
  notesOfState,
  type ReviewJob,
  type ReviewState,
  readReviewState,
  reviewIsOn,
  reviewRunId,
  reviewSwitches,
  type StateUpdate,
  updateReviewState,
  withNotice,
  withUnreviewedChange,
} from './state.js';

export interface QueueOptions {
  /** A host's own model route, in place of pairing. Asked before each review. */
  advisor?(): Advisor | Promise<Advisor>;
  /** There may be new notices or pending notes. Called during a review too. */
  onChange?(): void | Promise<void>;
}

/** How often a review is started, when the process that runs it keeps being killed. */
const maxStarts = 2;

/** One notice is enough for a cause that lasts: a quota outage, a model's rest or a used-up budget. */
function withProblem(kit: Kit, state: ReviewState, heading: string, problem: CallFailure) {
  const { code, message, remedy, resetsAt } = problem;
  const day = code.startsWith('budget_') ? kit.now().toDateString() : undefined;
  const cause = (resetsAt ?? day) && `${code} ${resetsAt ?? `${day} ${message}`}`;
  const offCommand = agentOf(state.conversation.host)?.offCommand ?? reviewRules.offCommand;
  // A large turn is no reason to stop reviewing.
  const advice = code === 'left_out' ? remedy : `${remedy}\n\`${offCommand}\` turns review off.`;
  return withNotice(state, `${heading}: ${message}\n${advice}`, cause);
}

/** Ends the running job. A change that got no review goes with the next turn's. */
function withVerdict(kit: Kit, state: ReviewState, { outcome, problem }: Verdict): ReviewState {
  const at = kit.now().toISOString();
  if (!problem) return { ...state, running: undefined, last: { outcome, at } };
  const ended = { ...state, running: undefined, last: { outcome, at, reason: problem.message } };
  return outcome === 'partial'
    ? withProblem(kit, ended, 'Only partly reviewed', problem)
    : withProblem(kit, withUnreviewedChange(ended, state.running?.from), 'Not reviewed', problem);
}

function withError(kit: Kit, state: ReviewState, error: unknown): ReviewState {
  const problem = isAdvisorError(error)
    ? error
    : { code: 'crashed', message: messageOf(error), remedy: 'Unconfirmed notes are kept.' };
  return withVerdict(kit, state, { outcome: 'not_reviewed', problem });
}

function withResult(kit: Kit, state: ReviewState, job: ReviewJob, result: ReviewResult) {
  // The worker gets neither kind of note, so the user is shown the new ones.
  const undelivered = result.notes.filter(
    (note) => note.snapshot.id === job.snapshot.id && (note.unfounded || isUnconfirmed(note)),
  );
  const list = describeNotesByState(undelivered, noteHeadline);
  const next = withVerdict(kit, list ? withNotice(state, list) : state, result);
  return result.unconfirmed ? withProblem(kit, next, noSecondLook, result.unconfirmed) : next;
}

/** Under the reviewer's lock, a job that is still marked as running has lost its process. */
function startNext(kit: Kit, state: ReviewState): ReviewState {
  const { running, waiting } = state;
  const isGivenUp = running && (waiting || running.starts >= maxStarts);
  const cause = 'The process that was reviewing an earlier turn ended first.';
  const next = isGivenUp ? withError(kit, state, cause) : state;
  const job = waiting ?? next.running;
  return job ? { ...next, running: { ...job, starts: job.starts + 1 }, waiting: undefined } : next;
}

async function runJob(outer: Kit, started: ReviewState, job: ReviewJob, queue: QueueOptions) {
  const { conversation, scope, cwd } = started;
  const { work, snapshot, worker } = job;
  const warnings: string[] = [];
  const kit = { ...outer, cwd, warn: (text: string) => void warnings.push(text) };
  const isOurs = (state?: ReviewState) => state?.running?.snapshot.at === snapshot.at;
  const wasStopped = async () => !isOurs(await readReviewState(kit, conversation));

  // A stopped review changes nothing. One whose process is ending stays queued for the next.
  async function change(apply: StateUpdate) {
    const state = await updateReviewState(kit, conversation, async (current) => {
      kit.signal.throwIfAborted();
      if (!isOurs(current)) throw new Error('The review was stopped.');
      const next = await apply(current);
      return warnings.splice(0).reduce((it, text) => withNotice(it, text, text), next);
    });
    await queue.onChange?.();
    return state;
  }

  try {
    const settings = await withGuidance(kit, await loadSettings(kit));
    const { choice } = (await reviewSwitches.read(kit, scope)) ?? {};
    const advisor = await queue.advisor?.();
    const options = {
      mode: 'review' as const,
      run: reviewRunId(conversation),
      choice,
      worker,
      advisor,
    };
    const rejections = await readRejections(kit, job.from?.files.commit);
    const updateNotes = withRejections(notesOfState(change), rejections);
    const context = { settings, options, work, snapshot, updateNotes };
    const result = await abortWhen(kit, wasStopped, (signal) =>
      review({ ...context, kit: { ...kit, signal } }),
    );
    await change((state) => withResult(kit, state, job, result));
    return result;
  } catch (error) {
    if (kit.signal.aborted || (await wasStopped())) return undefined;
    await change((state) => withError(kit, state, error));
    return undefined;
  }
}

/** Whether a turn still waits for its review, or a review is unfinished. */
export async function hasQueuedReview(kit: Kit, conversation: Conversation): Promise<boolean> {
  const state = await readReviewState(kit, conversation);
  return Boolean(state?.running ?? state?.waiting);
}

/**
 * Reviews the conversation's queue until it is empty, and takes over what a killed process left.
 * Slow. Returns at once while another caller is at it, since that one takes the waiting turn too.
 * Failures become notices. `kit.signal` ends it, and leaves the review for the next caller.
 */
export async function runReviews(
  kit: Kit,
  conversation: Conversation,
  options: QueueOptions = {},
): Promise<ReviewResult[]> {
  const results: ReviewResult[] = [];
  // The queue is read after each release, so a turn that found the lock taken is not left behind.
  while (!kit.signal.aborted && (await hasQueuedReview(kit, conversation))) {
    const lock = await tryLock(kit, reviewRunId(conversation));
    if (!lock) break;
    try {
      const state = await updateReviewState(kit, conversation, (it) => startNext(kit, it));
      const result = state.running && (await runJob(kit, state, state.running, options));
      if (result) results.push(result);
      if (!state.running) await options.onChange?.();
    } finally {
      await lock.release();
    }
  }
  return results;
}

/**
 * An unconfirmed concern waits for a later review, and when a lead finishes none may come. So this
 * takes a second look at such notes, and says whether any note now waits for the worker. If the look
 * fails, the notes stay unconfirmed and the user is told.
 */
export async function hasNotesBeforeFinish(
  kit: Kit,
  settings: Settings,
  conversation: Conversation,
  { work, advisor }: { work: Evidence; advisor: Advisor },
): Promise<boolean> {
  const scope = (await readReviewState(kit, conversation))?.scope;
  if (!scope || !(await reviewIsOn(kit, scope)) || reviewsAreSuspended(kit.env)) return false;

  // The last turn's own review may still be under way.
  const run = reviewRunId(conversation);
  const deadline = performance.now() + settings['review.timeoutSeconds'] * 2000;
  while (!kit.signal.aborted && performance.now() < deadline && (await lockHolder(kit, run))) {
    await tick(kit.signal);
  }

  const change = (apply: StateUpdate) => updateReviewState(kit, conversation, apply);
  const unconfirmed = (await readReviewState(kit, conversation))?.notes.filter(isUnconfirmed);
  if (unconfirmed?.length && !kit.signal.aborted) {
    const snapshot = { id: 'before the finish', at: kit.now().toISOString() };
    const options = { mode: 'review' as const, run, advisor };
    const context = { kit, options, work, snapshot, updateNotes: notesOfState(change) };
    const guided = await withGuidance(kit, settings);
    const looks = await confirmNotes({ ...context, settings: guided }, unconfirmed);
    const problem = looks.at(-1)?.problem;
    if (problem) await change((state) => withProblem(kit, state, noSecondLook, problem));
  }
  return (await pendingNotes(kit, conversation, { startsTurn: false })) !== undefined;
}
