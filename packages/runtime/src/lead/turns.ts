import { formatLocalTime, oneLine, plural } from '@advisor-kit/core';
import { advisorRules } from '@advisor-kit/core/advisor';
import { leadRules } from '@advisor-kit/core/rules/lead';
import type { Turn } from '@advisor-kit/core/turn';
import { pause } from './controls.js';
import { giveUpIfStalled, onWorkerError } from './finishing.js';
import { isOurs, messageIn, settle } from './outbox.js';
import type { Hold, HoldCause, Lead } from './state.js';
import {
  addEvent,
  dropPending,
  goOn,
  hold,
  type LeadStep,
  minutesAfter,
  resumeCommand,
  type Step,
  withLead,
} from './step.js';

const { limits, retryMinutes, stallTurns } = leadRules;

/** The worker has moved, so whatever was planned for its last turn is stale. */
function discardStaleStep(step: Step, reason: string): void {
  dropPending(step, reason);
  const led = withLead(step);
  if (!led) return;
  led.lead.epoch += 1;
  led.lead.open = undefined;
}

function closeMessages({ stored }: Step): void {
  for (const message of [stored.message, stored.previous])
    if (message?.claim) message.answered = true;
}

export function onTurnStart(step: Step, prompt: string | undefined): 'kit' | 'user' {
  const ours = prompt !== undefined && isOurs(step.stored, prompt);
  const message = prompt === undefined ? undefined : messageIn(step.stored, prompt);
  if (message) settle(step, message.id, 'delivered');
  else if (prompt !== undefined && !ours && step.stored.message?.state === 'delivered') {
    step.stored.message.answered = true;
  }
  discardStaleStep(step, 'The worker started another turn first.');
  return ours ? 'kit' : 'user';
}

/** A hold that lifts by itself after a wait, while waits are left. */
export function holdAndRetry(step: LeadStep, cause: HoldCause, what: string): void {
  const minutes = retryMinutes[step.lead.retries++];
  const until = minutes === undefined ? undefined : minutesAfter(step.now, minutes);
  const then = until
    ? `The lead tries again at ${formatLocalTime(until)}.`
    : `That was try ${step.lead.retries}; \`${resumeCommand(step.lead)}\` makes another.`;
  hold(step, { cause, reason: `${what} ${then}`, until });
}

export function holdForQuota(step: LeadStep, who: 'worker' | 'advisor', resetsAt?: string): void {
  const reset = Date.parse(resetsAt ?? '');
  const until =
    reset > step.now.getTime()
      ? new Date(reset + leadRules.resetMarginSeconds * 1000).toISOString()
      : minutesAfter(step.now, advisorRules.quotaRestMinutes);
  const reason = `The ${who} has reached its usage limit. The lead goes on at ${formatLocalTime(until)}.`;
  hold(step, { cause: `${who}_quota`, reason, until });
}

/** The day's caps start again at local midnight. */
export function holdUntilMidnight(step: LeadStep, cause: HoldCause, what: string): void {
  const until = new Date(new Date(step.now).setHours(24, 0, 0, 0)).toISOString();
  hold(step, { cause, reason: `${what} The lead goes on at ${formatLocalTime(until)}.`, until });
}

/** A limit outlasts any turn. A wait for the clock or the screen ends with any; the rest need the user's. */
function isLiftedBy(held: Hold, turn: Turn): boolean {
  if (held.cause === 'limit') return false;
  if (held.cause === 'advisor_quota') return true;
  return turn.startedBy === 'user' || held.byDriver === true || held.until !== undefined;
}

function takeTurn(step: LeadStep, turn: Turn, toolDigests: readonly string[]): void {
  const { lead } = step;
  if (turn.startedBy === 'user')
    Object.assign(lead, { stalledTurns: 0, said: [], failedChecks: 0 });
  const { guarded } = lead;
  lead.guarded = undefined;
  if (lead.hold && !guarded && isLiftedBy(lead.hold, turn)) {
    if (lead.state === 'held') goOn(step, 'The worker has ended another turn.');
    else lead.hold = undefined;
  }
  if (turn.ending === 'finished') {
    const newTools = toolDigests.some((digest) => !lead.seenTools.includes(digest));
    const seen = new Set([...lead.seenTools, ...toolDigests]);
    lead.seenTools = [...seen].slice(-limits.rememberedToolCalls);
    const task = guarded && lead.tasks.find(({ state }) => state === 'active');
    const verdict = task && ({ action: 'park', task: task.id, ...guarded } as const);
    lead.open = { turn, newTools, verdict };
    if (lead.state === 'leading') lead.reason = "The advisor is reading the worker's turn.";
  } else if (turn.ending === 'interrupted') pause(step, 'user', 'You interrupted the worker.');
  else if (lead.state !== 'leading') return;
  else if (turn.ending === 'usage_limit') holdForQuota(step, 'worker', turn.resetsAt);
  else if (!onWorkerError(step, turn)) {
    const detail = turn.reply ? ` (${oneLine(turn.reply, 200)})` : '';
    holdAndRetry(step, 'worker_error', `The worker's turn ended in an error${detail}.`);
  }
}

/**
 * The worker keeps running into the guard. Its task is parked when the turn ends, with no call to
 * the advisor. Without a task, the lead holds at once.
 */
export function giveUpOnTurn(step: LeadStep, why: NonNullable<Lead['guarded']>): void {
  const { lead } = step;
  lead.guarded = why;
  const hasTask = lead.tasks.some(({ state }) => state === 'active');
  if (!hasTask && lead.state === 'leading') hold(step, { cause: 'guard', reason: why.reason });
}

/** What the host leaves unsaid this time stays as it was. */
export function updateWorker({ lead }: LeadStep, { model, effort, family }: Lead['worker']): void {
  const known = lead.worker;
  lead.worker = {
    model: model ?? known.model,
    effort: effort ?? known.effort,
    family: family ?? known.family,
  };
}

/** Takes in a turn that has ended. One that was seen before changes nothing. */
export function onTurnEnd(step: Step, turn: Turn, toolDigests: readonly string[]): void {
  const { stored } = step;
  if (stored.seenTurns.includes(turn.id)) return;
  stored.seenTurns = [...stored.seenTurns, turn.id].slice(-limits.rememberedTurns);
  // Without a transcript the prompt is unknown. The message must count, or no turn limit would bind.
  const followsUs = turn.startedBy === 'kit' || (turn.startedBy === 'host' && !turn.prompt);
  const newest = followsUs && !stored.message?.answered ? stored.message : undefined;
  const message = messageIn(stored, turn.prompt) ?? newest;
  if (message) settle(step, message.id, 'delivered');
  closeMessages(step);
  discardStaleStep(step, 'The worker ended another turn first.');
  stored.quiet = turn.ending !== 'finished';

  const led = withLead(step);
  if (!led) return;
  const { id, startedBy, ending } = turn;
  addEvent(step, 'turn', oneLine(turn.reply, 200), { turn: id, startedBy, ending });
  takeTurn(led, turn, toolDigests);
}

/** Counts the open turn toward a stall, once, and holds when there have been too many. */
export function countProgress(step: LeadStep, tree: string | undefined): void {
  const { lead } = step;
  if (!lead.open || lead.weighed === lead.open.turn.id) return;
  const { turn, newTools } = lead.open;
  const changed = tree !== lead.tree;
  Object.assign(lead, { tree, weighed: turn.id }, changed && { said: [] });
  const idle = !changed && !newTools && turn.startedBy !== 'user';
  lead.stalledTurns = idle ? lead.stalledTurns + 1 : 0;
}

/** Applied after the verdict, because a turn that finishes a task or the goal is no stall. */
export function holdIfStalled(step: LeadStep): void {
  const { lead } = step;
  if (lead.run) giveUpIfStalled(step);
  if (lead.run || lead.state !== 'leading' || lead.stalledTurns < stallTurns) return;
  const reason = `The worker makes no progress: ${plural(lead.stalledTurns, 'turn')} changed no file, finished no task and made no new tool call.`;
  dropPending(step, 'The worker makes no progress.');
  hold(step, { cause: 'no_progress', reason });
}
