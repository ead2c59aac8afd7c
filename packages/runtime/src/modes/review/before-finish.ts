// A held concern waits for a later review. When a lead finishes, none may come.
import { reviewsAreSuspended, type Work } from '@advisor-kit/core/review';
import type { Settings } from '@advisor-kit/core/settings';
import type { Conversation } from '@advisor-kit/core/turn';
import type { Advisor } from '../../advisor/call.js';
import type { Kit } from '../../platform/kit.js';
import { lockHolder } from '../../platform/store/lock.js';
import { tick } from '../../platform/store/watch.js';
import { withGuidance } from './guidance.js';
import { pendingNotes } from './outbox.js';
import { lookAgain, noSecondLook, withProblem } from './review.js';
import { type Change, changeState, readState, runOf } from './state.js';
import { reviewIsOn } from './switch.js';

/**
 * Takes a second look at the conversation's held notes, and says whether any note now waits for the
 * worker. If the look fails, the notes stay held and the user is told.
 */
export async function notesStand(
  kit: Kit,
  settings: Settings,
  conversation: Conversation,
  { work, advisor }: { work: Work; advisor: Advisor },
): Promise<boolean> {
  const scope = (await readState(kit, conversation))?.scope;
  if (!scope || !(await reviewIsOn(kit, scope)) || reviewsAreSuspended(kit.env)) return false;

  // The last turn's own review may still be under way.
  const run = runOf(conversation);
  const deadline = performance.now() + settings['review.timeoutSeconds'] * 2000;
  while (!kit.signal.aborted && performance.now() < deadline && (await lockHolder(kit, run))) {
    await tick(kit.signal);
  }

  const change = (apply: Change) => changeState(kit, conversation, apply);
  const held = (await readState(kit, conversation))?.notes.filter((it) => it.state === 'held');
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
