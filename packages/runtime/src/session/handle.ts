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
import { dropPending, isActive, pause, type Step, waitsFor, withLead } from '../lead/step.js';
import { onTurnStart } from '../lead/turns.js';
import type { Kit } from '../system/kit.js';
import { addNotices } from '../system/notices.js';
import { endWatch, refuseQuestionDialog, reportDialog, turnLogOf } from '../watch/conversation.js';
import type { Signal } from '../watch/signals.js';
import { changeConversation } from './change.js';
import {
  type DriverOptions,
  holdForDriver,
  isLedElsewhere,
  isOurPrompt,
  recordTurn,
  releaseDriverHold,
} from './events.js';
import { readConversation } from './store.js';

export type WorkerEvent =
  /** The host has opened the conversation, or opened it again. */
  | { type: 'opened' }
  /** `isLate`: the worker may have changed files already. */
  | { type: 'turn_started'; prompt?: string; reviewScope?: string; isLate?: boolean }
  /** The host runs the call only if no `refusal` comes back. `since`: when the session began. */
  | { type: 'tool_requested'; call: ToolCall; since?: number }
  | { type: 'tool_finished'; call: ToolCall }
  /** `reason` says what the user is asked, and where. */
  | { type: 'waiting_for_user'; reason: string; reviewScope?: string }
  /** The user has answered what the worker waited for. */
  | { type: 'user_answered' }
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
  /** For `adviseOnTrigger`, which the driver runs beside the worker. */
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
  options: DriverOptions,
) {
  const isOurs = !event.promptIsStale && (await isOurPrompt(kit, conversation, event.turn.prompt));
  const whole = await endWatch(kit, conversation, event.turn, options);
  const turn: Turn = isOurs ? { ...whole, startedBy: 'kit' } : whole;
  await recordTurn(kit, conversation, turn, { ...options, worker: event.worker });
  if (!event.reviewedElsewhere) {
    const { submitTurn } = await import('../review/submit.js');
    const review = { scope: event.reviewScope, worker: event.worker };
    await submitTurn(kit, conversation, turn, review).catch((error: unknown) =>
      addNotices(kit, conversation, [`Not reviewed: ${describeError(error)}`]),
    );
  }
  return { startedBy: turn.startedBy };
}

/** The lead pauses, and its pending message is kept. */
function onInterrupt(step: Step): void {
  const led = withLead(step);
  step.stored.quiet = true;
  if (led) pause(led, 'user', { cause: 'interrupted' });
  else dropPending(step, 'The user interrupted the worker.');
}

/** Quick, safe to repeat, and calls no model. `advance` then does what the event has made due. */
export async function handle(
  kit: Kit,
  conversation: Conversation,
  event: WorkerEvent,
  options: DriverOptions,
): Promise<Handled> {
  const log = turnLogOf(kit, conversation);
  /** The stored conversation, if this driver is the one that may change it. */
  async function ours() {
    const stored = await readConversation(kit, conversation);
    return isLedElsewhere(stored, options) ? undefined : stored;
  }
  async function endDialog() {
    log.clear('waiting');
    if (waitsFor((await ours())?.lead, 'dialog'))
      await releaseDriverHold(kit, conversation, 'dialog');
  }

  switch (event.type) {
    case 'opened':
      if (await ours()) await releaseDriverHold(kit, conversation, closed.cause);
      return {};
    case 'turn_started': {
      log.clear('waiting');
      const { prompt } = event;
      const { result } = await changeConversation(kit, conversation, (step) =>
        isLedElsewhere(step.stored, options) ? undefined : onTurnStart(step, prompt),
      );
      const startedBy =
        result ?? (prompt && (await isOurPrompt(kit, conversation, prompt)) ? 'kit' : 'user');
      if (event.isLate) return { startedBy };
      const { beginTurn } = await import('../review/submit.js');
      await beginTurn(kit, conversation, event.reviewScope);
      return { startedBy };
    }
    case 'tool_requested': {
      const { kind, command } = event.call;
      if (command) {
        const { guardCommand } = await import('../guard/conversation.js');
        return { refusal: await guardCommand(kit, conversation, command, event.since) };
      }
      if (kind !== 'question') return {};
      return { refusal: await refuseQuestionDialog(kit, conversation, event.call) };
    }
    case 'tool_finished': {
      const signals = log.addStep(event.call);
      await endDialog();
      return { signals };
    }
    case 'user_answered':
      await endDialog();
      return {};
    case 'waiting_for_user': {
      const reason = `${event.reason} ${watchRules.say.dialog}`;
      if (!isActive((await readConversation(kit, conversation))?.lead)) {
        await reportDialog(kit, conversation, event.reason, event.reviewScope);
      } else if (await ours()) await holdForDriver(kit, conversation, { cause: 'dialog', reason });
      return {};
    }
    case 'turn_ended':
      return turnEnded(kit, conversation, event, options);
    case 'interrupted':
      log.endTurn();
      if (await ours()) await changeConversation(kit, conversation, onInterrupt);
      return {};
    case 'closed':
      log.close();
      if (await ours()) await holdForDriver(kit, conversation, closed);
      return {};
  }
}
