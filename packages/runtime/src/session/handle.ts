// The one loop of a conversation. A driver gives `handle` each event of its worker, shows
// `takeNotices` to the user, calls `advance`, and does what that returns:
//
//   deliver  once the worker is idle: `claimMessage`, send what it returns, `settleMessage`
//   verify   look for the message in the transcript or on screen, then `settleMessage`
//   wait     `waitForChange`, then `advance` again
//
// Every call is safe from several processes at once, and after a kill at any point.
import { describeError } from '@advisor-kit/core';
import type { Worker } from '@advisor-kit/core/pairing';
import { watchRules } from '@advisor-kit/core/rules/watch';
import type { Conversation, ToolCall, Turn } from '@advisor-kit/core/turn';
import { isActive, waitsFor } from '../lead/step.js';
import type { Kit } from '../system/kit.js';
import { addNotices } from '../system/notices.js';
import { endWatch, refuseQuestionDialog, reportDialog, trailIn } from '../watch/conversation.js';
import type { Signal } from '../watch/signals.js';
import {
  type DriverOptions,
  holdForDriver,
  interrupted,
  isLedElsewhere,
  isOurPrompt,
  recordTurn,
  releaseDriverHold,
  turnStarted,
} from './events.js';
import { readConversation } from './store.js';

export type WorkerEvent =
  /** The host has opened the conversation, or opened it again. */
  | { type: 'opened' }
  /** `isLate`: the worker may have changed files already. */
  | { type: 'turn_started'; prompt?: string; reviewScope?: string; isLate?: boolean }
  /** With `waits`, the host runs the call only if no `refusal` comes back. */
  | { type: 'tool_requested'; call: ToolCall; waits?: { since?: number } }
  /** `isNoted`: the hook entry has put it on the watch's trail already. */
  | { type: 'tool_finished'; call: ToolCall; isNoted?: boolean }
  /** `reason` says what the user is asked, and where. */
  | { type: 'waiting_for_user'; reason: string; reviewScope?: string }
  | TurnEnded
  /** Esc, where there is no turn to report. */
  | { type: 'interrupted' }
  | { type: 'closed' };

export interface TurnEnded {
  type: 'turn_ended';
  turn: Turn;
  worker?: Worker;
  /** The switch that governs its review, where that is not the repository's. */
  reviewScope?: string;
  /** Another driver sees this turn too, under another id, and has it reviewed. */
  reviewedElsewhere?: boolean;
  /** The prompt was read from a screen and belongs to an earlier turn. */
  promptIsStale?: boolean;
}

export interface Handled {
  /** Whose prompt began the turn. */
  startedBy?: Turn['startedBy'];
  /** Why the requested call must not run, in words for the worker. */
  refusal?: string;
  /** For `lookAt`, which the driver runs beside the worker. */
  signals?: Signal[];
}

const closed = {
  cause: 'closed',
  reason: 'Its conversation is closed. It goes on when you reopen that.',
} as const;

async function turnEnded(
  kit: Kit,
  conversation: Conversation,
  event: TurnEnded,
  driving: DriverOptions,
) {
  const isOurs = !event.promptIsStale && (await isOurPrompt(kit, conversation, event.turn.prompt));
  const whole = await endWatch(kit, conversation, event.turn, driving);
  const turn: Turn = isOurs ? { ...whole, startedBy: 'kit' } : whole;
  await recordTurn(kit, conversation, turn, { ...driving, worker: event.worker });
  if (!event.reviewedElsewhere) {
    const { submitTurn } = await import('../review/submit.js');
    const options = { scope: event.reviewScope, worker: event.worker };
    await submitTurn(kit, conversation, turn, options).catch((error: unknown) =>
      addNotices(kit, conversation, [`Not reviewed: ${describeError(error)}`]),
    );
  }
  return { startedBy: turn.startedBy };
}

/** Quick, safe to repeat, and calls no model. `advance` then does what the event has made due. */
export async function handle(
  kit: Kit,
  conversation: Conversation,
  event: WorkerEvent,
  driving: DriverOptions,
): Promise<Handled> {
  if (event.type === 'turn_ended') return turnEnded(kit, conversation, event, driving);
  if (event.type === 'tool_requested' && event.waits && event.call.command) {
    const { guardCommand } = await import('../guard/conversation.js');
    return {
      refusal: await guardCommand(kit, conversation, event.call.command, event.waits.since),
    };
  }
  if (event.type === 'tool_requested' && event.waits && event.call.kind === 'question') {
    return { refusal: await refuseQuestionDialog(kit, conversation, event.call) };
  }
  if (event.type === 'turn_started') {
    trailIn(kit, conversation).clear('waiting');
    const startedBy = await turnStarted(kit, conversation, { ...driving, prompt: event.prompt });
    if (!event.isLate) {
      const { beginTurn } = await import('../review/submit.js');
      await beginTurn(kit, conversation, event.reviewScope);
    }
    return { startedBy };
  }
  const stored = await readConversation(kit, conversation);
  const trail = trailIn(kit, conversation);
  const signals =
    event.type === 'tool_finished' && !event.isNoted ? trail.addStep(event.call) : undefined;
  if (event.type === 'tool_finished') trail.clear('waiting');
  if (event.type === 'closed') trail.close();
  if (event.type === 'interrupted') trail.endTurn();
  if (event.type === 'waiting_for_user' && !isActive(stored?.lead)) {
    await reportDialog(kit, conversation, event.reason, event.reviewScope);
  }
  if (!stored || isLedElsewhere(stored, driving)) return { signals };
  switch (event.type) {
    case 'opened':
      await releaseDriverHold(kit, conversation, closed.cause);
      break;
    case 'closed':
      await holdForDriver(kit, conversation, closed);
      break;
    case 'interrupted':
      await interrupted(kit, conversation);
      break;
    case 'waiting_for_user':
      await holdForDriver(kit, conversation, {
        cause: 'dialog',
        reason: `${event.reason} ${watchRules.say.dialog}`,
      });
      break;
    case 'tool_requested':
    case 'tool_finished':
      if (waitsFor(stored.lead, 'dialog')) await releaseDriverHold(kit, conversation, 'dialog');
      break;
  }
  return { signals };
}
