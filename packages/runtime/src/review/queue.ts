import { isAdvisorError, messageOf } from '@advisor-kit/core';
import { reviewsAreSuspended } from '@advisor-kit/core/notes';
import { reviewRules } from '@advisor-kit/core/rules/review';
import type { Settings } from '@advisor-kit/core/settings';
import type { Conversation } from '@advisor-kit/core/turn';
import type { Advisor } from '../advisor/call.js';
import type { Kit } from '../system/kit.js';
import { lockHolder, tryLock } from '../system/lock.js';
import { tick } from '../system/poll.js';
import { loadSettings } from '../system/settings.js';
import { pendingNotes } from './outbox.js';
import {
  lookAgain,
  noSecondLook,
  type ReviewResult,
  review,
  withGuidance,
  withProblem,
} from './review.js';
import {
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
import type { Work } from './turn.js';

export interface QueueOptions {
  /** A host's own model route, in place of pairing. Asked before each review. */
  advisor?(): Advisor | Promise<Advisor>;
  /** There may be new notices or pending notes. Called during a review too. */
  onChange?(): void | Promise<void>;
}

const stopCheckMs = 500;

function notReviewed(kit: Kit, state: ReviewState, error: unknown): ReviewState {
  const problem = isAdvisorError(error)
    ? error
    : { code: 'crashed', message: messageOf(error), remedy: 'Held notes are kept.' };
  const last = { outcome: 'not_reviewed' as const, at: kit.now().toISOString() };
  const ended = {
    ...withUnreviewedChange(state, state.running?.from),
    running: undefined,
    last: { ...last, reason: problem.message },
  };
  return withProblem(kit, ended, 'Not reviewed', problem);
}

/** Under the reviewer's lock, a job that is still marked as running has lost its process. */
function startNext(kit: Kit, state: ReviewState): ReviewState {
  const { running, waiting } = state;
  const isGivenUp = running && (waiting || running.starts >= reviewRules.starts);
  const cause = 'The process that was reviewing an earlier turn ended first.';
  const next = isGivenUp ? notReviewed(kit, state, cause) : state;
  const job = waiting ?? next.running;
  return job ? { ...next, running: { ...job, starts: job.starts + 1 }, waiting: undefined } : next;
}

async function runJob(outer: Kit, started: ReviewState, job: ReviewJob, options: QueueOptions) {
  const { conversation, scope, cwd } = started;
  const stopped = new AbortController();
  const warnings: string[] = [];
  const signal = AbortSignal.any([outer.signal, stopped.signal]);
  const kit = { ...outer, cwd, signal, warn: (text: string) => void warnings.push(text) };
  const isOurs = (state?: ReviewState) => state?.running?.snapshot.at === job.snapshot.at;

  // A stopped review changes nothing. One whose process is ending stays queued for the next.
  async function change(apply: StateUpdate) {
    const state = await updateReviewState(kit, conversation, async (current) => {
      if (!isOurs(current)) stopped.abort();
      signal.throwIfAborted();
      const next = await apply(current);
      return warnings.splice(0).reduce((it, text) => withNotice(it, text, text), next);
    });
    await options.onChange?.();
    return state;
  }

  const watch = setInterval(async () => {
    if (!isOurs(await readReviewState(kit, conversation).catch(() => started))) stopped.abort();
  }, stopCheckMs);
  try {
    const settings = await withGuidance(kit, await loadSettings(kit));
    const { choice } = (await reviewSwitches.read(kit, scope)) ?? {};
    const advisor = await options.advisor?.();
    return await review({
      kit,
      settings,
      job,
      change,
      run: reviewRunId(conversation),
      choice,
      advisor,
    });
  } catch (error) {
    if (!signal.aborted) await change((state) => notReviewed(kit, state, error));
    return undefined;
  } finally {
    clearInterval(watch);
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
      const state = await updateReviewState(kit, conversation, (current) =>
        startNext(kit, current),
      );
      const result = state.running && (await runJob(kit, state, state.running, options));
      if (result) results.push(result);
      if (result?.outcome === 'not_reviewed') {
        await updateReviewState(kit, conversation, (current) =>
          withUnreviewedChange(current, state.running?.from),
        );
      }
      if (!state.running) await options.onChange?.();
    } finally {
      await lock.release();
    }
  }
  return results;
}

// A held concern waits for a later review. When a lead finishes, none may come.

/**
 * Takes a second look at the conversation's held notes, and says whether any note now waits for the
 * worker. If the look fails, the notes stay held and the user is told.
 */
export async function hasNotesBeforeFinish(
  kit: Kit,
  settings: Settings,
  conversation: Conversation,
  { work, advisor }: { work: Work; advisor: Advisor },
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
  const held = (await readReviewState(kit, conversation))?.notes.filter(
    (it) => it.state === 'held',
  );
  if (held?.length && !kit.signal.aborted) {
    const snapshot = { id: 'before the finish', at: kit.now().toISOString() };
    const job = { snapshot, work, worker: {}, starts: 1 };
    const guided = await withGuidance(kit, settings);
    const looks = await lookAgain({ kit, settings: guided, job, change, run, advisor }, held);
    const problem = looks.at(-1)?.problem;
    if (problem) await change((state) => withProblem(kit, state, noSecondLook, problem));
  }
  return (await pendingNotes(kit, conversation, { startsTurn: false })) !== undefined;
}
