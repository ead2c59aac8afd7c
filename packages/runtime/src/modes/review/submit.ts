import { messageOf } from '@advisor-kit/core';
import type { Worker } from '@advisor-kit/core/models';
import {
  didNothing,
  isOpen,
  noteHeadline,
  reviewRules,
  reviewsAreSuspended,
  usedEditingTool,
} from '@advisor-kit/core/review';
import type { Settings } from '@advisor-kit/core/settings';
import type { Conversation, Turn } from '@advisor-kit/core/turn';
import { record } from '../../platform/journal.js';
import type { Kit } from '../../platform/kit.js';
import { loadSettings } from '../../platform/settings/load.js';
import { changeState, type ReviewState, runOf, withNotice } from './state.js';
import { reviewIsOn, reviewScope } from './switch.js';
import { treeFingerprint, turnWork } from './work.js';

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

function counted(state: ReviewState, turn: Turn): ReviewState {
  const byUser = turn.startedBy === 'user';
  return {
    ...state,
    recentTurns: [...state.recentTurns, turn.id].slice(-rememberedTurns),
    rounds: byUser ? 0 : state.rounds,
    adviceStartedTurn: false,
    interrupted: turn.ending === 'interrupted' || (state.interrupted && turn.startedBy === 'host'),
  };
}

function reasonToSkip(kit: Kit, settings: Settings, state: ReviewState, turn: Turn) {
  if (reviewsAreSuspended(kit.env)) return 'suspended';
  if (turn.ending !== 'finished') return 'unfinished';
  const byAdvice = turn.startedBy !== 'user' && state.adviceStartedTurn;
  if (byAdvice && state.rounds > reviewRules.furtherRounds) return 'rounds';
  return settings['review.turns'] !== 'all' && didNothing(turn) ? 'idle' : undefined;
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

/**
 * Records a turn's end, and queues its review in place of any that still waits. Quick, and safe to
 * repeat. Submit interrupted turns too: advice then starts no turn until the user's next one.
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
    await changeState(kit, conversation, (state) =>
      unreviewed({ ...state, scope }, snapshot.at, messageOf(error)),
    );
    throw error;
  });
  const onlyChanges = settings['review.turns'] === 'changes';
  const tree = onlyChanges ? await treeFingerprint(kit) : undefined;
  let reason = undefined as keyof typeof skips | undefined;
  let replaced = false as boolean;

  await changeState(kit, conversation, async (state) => {
    if (state.recentTurns.includes(turn.id)) reason = 'seen';
    // Asked again under the lock, or a `review off` in between would leave this turn queued.
    if (!(await reviewIsOn(kit, scope))) reason = 'off';
    if (reason) return state;

    const treeChanged = state.tree === undefined ? tree?.dirty : tree?.id !== state.tree;
    const unchanged = onlyChanges && !treeChanged && !usedEditingTool(turn);
    reason = reasonToSkip(kit, settings, state, turn) ?? (unchanged ? 'unchanged' : undefined);
    const seen = { scope, cwd: kit.cwd, lastTurnAt: snapshot.at, tree: tree?.id };
    const next = { ...counted(state, turn), ...seen };
    if (reason === 'rounds') {
      const capped = unreviewed(next, snapshot.at, `The last turn was skipped: ${skips.rounds}.`);
      return withNotice(capped, roundsNotice(next));
    }
    if (reason) return next;

    replaced = state.waiting !== undefined;
    const work = await turnWork(kit, settings, turn);
    return { ...next, waiting: { snapshot, work, worker, starts: 0 } };
  });

  const skipped = replaced ? 'a newer turn took its place in the queue' : reason && skips[reason];
  if (skipped && reason !== 'seen') {
    const text = `A turn was not reviewed: ${skipped}.`;
    await record(kit, { mode: 'review', run: runOf(conversation), event: 'skipped', text });
  }
  return reason ? { queued: false, reason } : { queued: true };
}
