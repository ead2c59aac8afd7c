// `advisor review run`: one review, now, whose notes go to whoever asked.
import { noUsage, oneLine, type Problem } from '@advisor-kit/core';
import type { Omission } from '@advisor-kit/core/evidence';
import type { Choice, Worker } from '@advisor-kit/core/models';
import { reviewRules, reviewsAreSuspended, withState } from '@advisor-kit/core/review';
import type { Settings } from '@advisor-kit/core/settings';
import type { Kit } from '../../platform/kit.js';
import { loadSettings } from '../../platform/settings/load.js';
import { digest } from '../../platform/store/files.js';
import { withLock } from '../../platform/store/lock.js';
import { withGuidance } from './guidance.js';
import { type Reviewing, type ReviewResult, review } from './review.js';
import { type Change, changeState, newState, runOf } from './state.js';
import { worktreeOf } from './switch.js';
import { readTranscript } from './transcript.js';
import { diffWork, turnWork } from './work.js';

export interface ReviewRequest {
  /** Without one, the working diff is reviewed. */
  transcript?: string;
  /** Keeps notes from one request to the next. */
  session?: string;
  choice?: Choice;
  worker?: Worker;
}

export interface RequestedReview extends ReviewResult {
  omitted: Omission[];
}

const suspended: Problem = {
  code: 'review_suspended',
  message: `${reviewRules.offVariable} is set.`,
  remedy: 'Unset it to review.',
};
const nothingToReview: Problem = {
  code: 'nothing_to_review',
  message: 'There are no uncommitted changes that the advisor could read.',
  remedy: 'Review changes before you commit them, or pass --transcript.',
};

async function gather(kit: Kit, settings: Settings, transcript?: string) {
  if (transcript !== undefined) {
    const work = await turnWork(kit, settings, await readTranscript(kit, transcript));
    return { id: oneLine(transcript, 200), work, omitted: [], isEmpty: false };
  }
  const { work, diff } = await diffWork(kit, settings);
  return {
    id: `diff from ${diff.base ?? 'nothing'}`,
    work,
    omitted: diff.omitted,
    isEmpty: !diff.patch,
  };
}

function inMemory(kit: Kit): Reviewing['change'] {
  let state = newState(kit, { host: 'command', session: '' });
  return async (change: Change) => {
    state = await change(state);
    return state;
  };
}

/** Printing a note is its delivery, and the result itself tells what the notices would. */
async function reviewAndDeliver(reviewing: Reviewing): Promise<ReviewResult> {
  const result = await review(reviewing);
  const ids = result.notes.filter(({ state }) => state === 'pending').map(({ id }) => id);
  await reviewing.change((state) => ({
    ...state,
    lastTurnAt: reviewing.job.snapshot.at,
    notes: withState(state.notes, ids, 'delivered'),
    notices: [],
    last: undefined,
  }));
  for (const warning of result.warnings) reviewing.kit.warn(warning);
  return { ...result, notes: withState(result.notes, ids, 'delivered') };
}

export async function reviewOnRequest(kit: Kit, request: ReviewRequest): Promise<RequestedReview> {
  const at = kit.now().toISOString();
  const settings = await withGuidance(kit, await loadSettings(kit));
  kit.progress('Reading the work');
  const { id, work, omitted, isEmpty } = await gather(kit, settings, request.transcript);

  // Two worktrees may both have a session called "main", and one's silence would resolve the
  // other's notes.
  const session = `${request.session}@${digest(worktreeOf(kit.cwd)).slice(0, 8)}`;
  const conversation = { host: 'command', session };
  const run = request.session === undefined ? undefined : runOf(conversation);
  const change = run ? (apply: Change) => changeState(kit, conversation, apply) : inMemory(kit);

  const problem = reviewsAreSuspended(kit.env) ? suspended : isEmpty && nothingToReview;
  if (problem) {
    const notes = (await change((state) => state)).notes.filter(({ state }) => state === 'held');
    const usage = { ...noUsage, model: '', durationMs: 0 };
    return { outcome: 'not_reviewed', notes, problem, warnings: [], usage, omitted };
  }

  const job = { snapshot: { id, at }, work, worker: request.worker ?? {}, starts: 1 };
  const start = () => reviewAndDeliver({ kit, settings, job, change, run, choice: request.choice });
  const oneAtATime = { waitMs: settings['review.timeoutSeconds'] * 2000, signal: kit.signal };
  return { ...(await (run ? withLock(kit, run, start, oneAtATime) : start())), omitted };
}
