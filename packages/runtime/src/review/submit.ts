// Follows a conversation's turns, and decides which of them are queued for review.
import { existsSync } from 'node:fs';
import { messageOf } from '@advisor-kit/core';
import { isOpen, noteHeadline, reviewsAreSuspended } from '@advisor-kit/core/notes';
import type { Worker } from '@advisor-kit/core/pairing';
import { reviewRules } from '@advisor-kit/core/rules/review';
import type { Settings } from '@advisor-kit/core/settings';
import type { Conversation, Turn } from '@advisor-kit/core/turn';
import { record } from '../system/journal.js';
import type { Kit } from '../system/kit.js';
import { projectRoot, sameFolderAt } from '../system/project.js';
import { loadSettings } from '../system/settings.js';
import type { WorkerLocation } from '../workspace/changed-files.js';
import { folderOf, followWorker, type Progress, progressSince } from '../workspace/follow.js';
import { takeSnapshot } from '../workspace/snapshot.js';
import {
  type Baseline,
  type ReviewState,
  readReviewState,
  reviewIsOn,
  reviewRunId,
  reviewScope,
  reviewSwitches,
  updateReviewState,
  withNotice,
  withUnreviewedChange,
} from './state.js';
import { didNothing, mayChangeUnseen, turnWork, usedEditingTool } from './turn.js';

const skips = {
  off: 'review is off',
  seen: 'the turn was submitted before',
  suspended: `${reviewRules.offVariable} is set`,
  unfinished: 'the turn did not finish',
  rounds: `advice has started more than ${reviewRules.furtherRounds} turns in a row`,
  idle: 'the turn did nothing',
  unchanged: 'the turn changed no files',
};

export type Submission = { queued: true } | { queued: false; reason: keyof typeof skips };

const rememberedTurns = 20;
/** The worker waits for the snapshot at the start of a turn. Past this, the last turn's end serves. */
const turnStartMs = 5000;

function withTurnCounted(state: ReviewState, turn: Turn): ReviewState {
  const byUser = turn.startedBy === 'user';
  return {
    ...state,
    recentTurns: [...state.recentTurns, turn.id].slice(-rememberedTurns),
    rounds: byUser ? 0 : state.rounds,
    adviceStartedTurn: false,
    interrupted: turn.ending === 'interrupted' || (state.interrupted && turn.startedBy === 'host'),
  };
}

function reasonToSkip(
  kit: Kit,
  settings: Settings,
  state: ReviewState,
  turn: Turn,
  changed: boolean,
) {
  if (reviewsAreSuspended(kit.env)) return 'suspended';
  if (turn.ending !== 'finished') return 'unfinished';
  const byAdvice = turn.startedBy !== 'user' && state.adviceStartedTurn;
  if (byAdvice && state.rounds > reviewRules.furtherRounds) return 'rounds';
  if (changed || settings['review.turns'] === 'all') return undefined;
  if (didNothing(turn)) return 'idle';
  return settings['review.turns'] === 'changes' && !usedEditingTool(turn) ? 'unchanged' : undefined;
}

/** Otherwise status would go on showing the outcome of an earlier turn. */
const unreviewed = (state: ReviewState, at: string, reason: string): ReviewState => ({
  ...state,
  last: { outcome: 'not_reviewed', at, reason },
});

const roundsNotice = ({ notes }: ReviewState) =>
  [
    `Not reviewed: ${skips.rounds}. Review goes on with your next message.`,
    ...notes.filter(isOpen).map(noteHeadline),
  ].join('\n');

/** A conversation that is reopened in another project starts afresh there. */
function placeAfter(
  kit: Kit,
  { place }: ReviewState,
  turn: Pick<Turn, 'cwd' | 'toolCalls'>,
): WorkerLocation {
  const goesOn = place && existsSync(place.start) && sameFolderAt(place.start, kit.cwd);
  const last = goesOn ? place : { start: kit.cwd, folder: kit.cwd };
  return followWorker(last, { ...turn, cwd: turn.cwd ?? kit.cwd });
}

/**
 * The folder whose review governs a conversation. A `cd` into a nested repository does not end
 * that review, nor does one out of the project while a turn or its review is under way.
 */
export async function reviewedFolder(kit: Kit, conversation: Conversation): Promise<string> {
  const state = await readReviewState(kit, conversation).catch(() => undefined);
  if (!state?.place || reviewScope(kit.cwd) === reviewScope(state.place.start)) return kit.cwd;
  const folder = folderOf(state.place);
  const isUnderWay = state.working || state.waiting || state.running;
  const governed = sameFolderAt(folder, kit.cwd) ?? (isUnderWay ? folder : kit.cwd);
  return existsSync(governed) && (await reviewIsOn(kit, state.scope)) ? governed : kit.cwd;
}

/** What changed while review was off is not to be reviewed. */
const takenSince = (since: string, baseline?: Baseline) =>
  baseline && baseline.at >= since ? baseline : undefined;

/** In this turn alone: what an earlier one left unreviewed gets no call of its own. */
function hasChanged(turn: Turn, { now, change, gaps }: Progress, baseline?: Baseline): boolean {
  if (now && baseline) return now.tree !== baseline.files.tree;
  return change.files.length > 0 || (gaps.length > 0 && mayChangeUnseen(turn));
}

const lastCommit = (at: string, { now }: Progress): Baseline | undefined =>
  now?.commit ? { at, files: { ...now, tree: now.commit } } : undefined;

/**
 * Notes how the files stand before the worker touches them, so that the user's own edits between
 * two turns are not taken for its work. Never rejects: the last turn's end then serves.
 */
export async function beginTurn(
  kit: Kit,
  conversation: Conversation,
  scope = reviewScope(kit.cwd),
) {
  const { since } = (await reviewSwitches.read(kit, scope).catch(() => undefined)) ?? {};
  if (!since || reviewsAreSuspended(kit.env)) return;
  await updateReviewState(kit, conversation, async (state) => {
    if (state.working && takenSince(since, state.baseline)) return state;
    const place = placeAfter(kit, state, { toolCalls: [] });
    const timeout = AbortSignal.timeout(turnStartMs);
    const there = { ...kit, cwd: place.folder, signal: AbortSignal.any([kit.signal, timeout]) };
    const at = kit.now().toISOString();
    const files = await takeSnapshot(there, await loadSettings({ ...there, warn() {} }));
    return { ...state, scope, place, baseline: { at, files }, working: true };
  }).catch(() => {});
}

/**
 * Records a turn's end, and queues its review in place of any that still waits, whose change it
 * takes over. Quick, and safe to repeat. Submit interrupted turns too: advice then starts no turn
 * until the user's next one.
 * Call `runReviews` when the turn is `queued`.
 */
export async function submitTurn(
  kit: Kit,
  conversation: Conversation,
  turn: Turn,
  { scope = reviewScope(kit.cwd), worker = kit.worker }: { scope?: string; worker?: Worker } = {},
): Promise<Submission> {
  const snapshot = { id: turn.id, at: kit.now().toISOString() };
  if (!(await reviewIsOn(kit, scope))) return { queued: false, reason: 'off' };
  const settings = await loadSettings(kit).catch(async (error) => {
    await updateReviewState(kit, conversation, (state) =>
      unreviewed({ ...state, scope }, snapshot.at, messageOf(error)),
    );
    throw error;
  });
  let reason = undefined as keyof typeof skips | undefined;
  let replaced = false as boolean;

  await updateReviewState(kit, conversation, async (state) => {
    if (state.recentTurns.includes(turn.id)) reason = 'seen';
    // Asked again under the lock, or a `review off` in between would leave this turn queued.
    const { since } = (await reviewSwitches.read(kit, scope)) ?? {};
    if (!since) reason = 'off';
    if (reason || !since) return state;

    const place = placeAfter(kit, state, turn);
    const isThere = projectRoot(kit.cwd) === projectRoot(place.folder);
    const there = isThere ? kit : { ...kit, cwd: place.folder };
    const baseline = takenSince(since, state.baseline);
    const [from] = [state.owed, state.waiting?.from, baseline]
      .flatMap((it) => takenSince(since, it) ?? [])
      .sort((a, b) => a.at.localeCompare(b.at));
    const progress = await progressSince(there, settings, from?.files);
    const changed = hasChanged(turn, progress, baseline);
    reason = reasonToSkip(kit, settings, state, turn, changed);
    const next: ReviewState = {
      ...withTurnCounted(state, turn),
      ...{ scope, place, cwd: there.cwd, lastTurnAt: snapshot.at },
      baseline: progress.now ? { at: snapshot.at, files: progress.now } : from,
      working: Boolean(turn.background?.length) || !progress.now,
    };
    if (!reason) {
      replaced = state.waiting !== undefined;
      const work = await turnWork(there, settings, turn, progress);
      return { ...next, owed: undefined, waiting: { snapshot, work, worker, starts: 0, from } };
    }
    const owed = { ...next, owed: takenSince(since, next.owed) };
    const kept = changed
      ? withUnreviewedChange(owed, baseline ?? lastCommit(snapshot.at, progress))
      : owed;
    if (reason !== 'rounds') return kept;
    const capped = unreviewed(kept, snapshot.at, `The last turn was skipped: ${skips.rounds}.`);
    return withNotice(capped, roundsNotice(next));
  });

  const skipped = replaced
    ? 'a newer turn took its place in the queue, and its change with it'
    : reason && skips[reason];
  if (skipped && reason !== 'seen') {
    const text = `A turn was not reviewed: ${skipped}.`;
    await record(kit, { mode: 'review', run: reviewRunId(conversation), event: 'skipped', text });
  }
  return reason ? { queued: false, reason } : { queued: true };
}
