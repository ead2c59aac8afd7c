import { isAdvisorError, messageOf } from '@advisor-kit/core';
import { reviewRules } from '@advisor-kit/core/review';
import type { Conversation } from '@advisor-kit/core/turn';
import type { Advisor } from '../../advisor/call.js';
import type { Kit } from '../../platform/kit.js';
import { loadSettings } from '../../platform/settings/load.js';
import { tryLock } from '../../platform/store/lock.js';
import { withGuidance } from './guidance.js';
import { type ReviewResult, review, withProblem } from './review.js';
import {
  type Change,
  changeState,
  type Job,
  owing,
  type ReviewState,
  readState,
  runOf,
  withNotice,
} from './state.js';
import { switches } from './switch.js';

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
    ...owing(state, state.running?.from),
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

async function runJob(outer: Kit, started: ReviewState, job: Job, options: QueueOptions) {
  const { conversation, scope, cwd } = started;
  const stopped = new AbortController();
  const warnings: string[] = [];
  const signal = AbortSignal.any([outer.signal, stopped.signal]);
  const kit = { ...outer, cwd, signal, warn: (text: string) => void warnings.push(text) };
  const isOurs = (state?: ReviewState) => state?.running?.snapshot.at === job.snapshot.at;

  // A stopped review changes nothing. One whose process is ending stays queued for the next.
  async function change(apply: Change) {
    const state = await changeState(kit, conversation, async (current) => {
      if (!isOurs(current)) stopped.abort();
      signal.throwIfAborted();
      const next = await apply(current);
      return warnings.splice(0).reduce((it, text) => withNotice(it, text, text), next);
    });
    await options.onChange?.();
    return state;
  }

  const watch = setInterval(async () => {
    if (!isOurs(await readState(kit, conversation).catch(() => started))) stopped.abort();
  }, stopCheckMs);
  try {
    const settings = await withGuidance(kit, await loadSettings(kit));
    const { choice } = (await switches.read(kit, scope)) ?? {};
    const advisor = await options.advisor?.();
    return await review({ kit, settings, job, change, run: runOf(conversation), choice, advisor });
  } catch (error) {
    if (!signal.aborted) await change((state) => notReviewed(kit, state, error));
    return undefined;
  } finally {
    clearInterval(watch);
  }
}

/** Whether a turn still waits for its review, or a review is unfinished. */
export async function hasQueuedReview(kit: Kit, conversation: Conversation): Promise<boolean> {
  const state = await readState(kit, conversation);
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
    const lock = await tryLock(kit, runOf(conversation));
    if (!lock) break;
    try {
      const state = await changeState(kit, conversation, (current) => startNext(kit, current));
      const result = state.running && (await runJob(kit, state, state.running, options));
      if (result) results.push(result);
      if (result?.outcome === 'not_reviewed') {
        await changeState(kit, conversation, (current) => owing(current, state.running?.from));
      }
      if (!state.running) await options.onChange?.();
    } finally {
      await lock.release();
    }
  }
  return results;
}
