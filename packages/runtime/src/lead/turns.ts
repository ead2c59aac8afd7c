// What the start and the end of a worker's turn do to a lead, and the waits after a failure.
import { oneLine } from '@advisor-kit/core';
import { advisorRules } from '@advisor-kit/core/rules/advisor';
import { leadRules } from '@advisor-kit/core/rules/lead';
import type { Turn } from '@advisor-kit/core/turn';
import { isOurs, messageIn, settle } from './outbox.js';
import type { Lead } from './state.js';
import {
  addEvent,
  cancelStep,
  dropPending,
  endWait,
  isLeading,
  type LeadStep,
  pause,
  proceed,
  type Step,
  startWaiting,
  waitOf,
  waitsFor,
  withLead,
} from './step.js';
import { activeTask } from './tasks.js';

/** The waits before each further try after a failure that may pass. */
const retryMinutes = [1, 5, 15];
/** Added to a quota's reset time, because clocks differ. */
const resetMarginMs = 2000;
const rememberedTurns = 200;

const minutesAfter = (now: Date, minutes: number) =>
  new Date(now.getTime() + minutes * 60_000).toISOString();

/** A wait that ends by itself, while tries are left. */
export function waitAndRetry(step: LeadStep, code: string, detail: string): void {
  const { progress } = step.lead;
  const minutes = retryMinutes[progress.retries++];
  if (minutes) {
    startWaiting(step, { cause: 'retry', code, detail, until: minutesAfter(step.now, minutes) });
  } else startWaiting(step, { cause: 'retries_used', code, detail, tries: progress.retries });
}

export function waitForQuota(step: LeadStep, who: 'worker' | 'advisor', resetsAt?: string): void {
  const reset = Date.parse(resetsAt ?? '');
  const until =
    reset > step.now.getTime()
      ? new Date(reset + resetMarginMs).toISOString()
      : minutesAfter(step.now, advisorRules.quotaRestMinutes);
  startWaiting(step, { cause: 'quota', who, until });
}

/** The worker has moved, so whatever was planned for its last turn is stale. */
function discardStaleStep(step: Step, reason: string): void {
  dropPending(step, reason);
  const led = withLead(step);
  if (led) cancelStep(led.lead);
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

/** A limit outlasts any turn. A wait for the clock or the screen ends with any; the rest need the user's. */
function endsWait(lead: Lead, turn: Turn): boolean {
  const wait = waitOf(lead);
  if (!wait || waitsFor(lead, 'limit')) return false;
  const isTimed = 'until' in wait && wait.until !== undefined;
  return turn.startedBy === 'user' || wait.cause === 'driver' || isTimed;
}

function takeTurn(step: LeadStep, turn: Turn, toolDigests: readonly string[]): void {
  const { lead } = step;
  if (turn.startedBy === 'user') {
    lead.progress = { ...lead.progress, stalledTurns: 0, advice: [], failedChecks: 0 };
  }
  const { guarded, progress } = lead;
  lead.guarded = undefined;
  if (!guarded && endsWait(lead, turn)) endWait(step, 'turn');
  if (turn.ending === 'finished') {
    const newTools = toolDigests.some((digest) => !progress.seenTools.includes(digest));
    const seen = new Set([...progress.seenTools, ...toolDigests]);
    progress.seenTools = [...seen].slice(-leadRules.limits.rememberedToolCalls);
    const task = activeTask(lead);
    const verdict = guarded && task && ({ action: 'park', task: task.id, ...guarded } as const);
    lead.openTurn = { turn, newTools, verdict };
    if (isLeading(lead)) proceed(step, { cause: 'judging' });
  } else if (turn.ending === 'interrupted') pause(step, 'user', { cause: 'interrupted' });
  else if (!isLeading(lead)) return;
  else if (turn.ending === 'usage_limit') waitForQuota(step, 'worker', turn.resetsAt);
  else {
    const detail = turn.reply ? ` (${oneLine(turn.reply, 200)})` : '';
    waitAndRetry(step, 'worker_error', `The worker's turn ended in an error${detail}.`);
  }
}

/** Takes in a turn that has ended. One that was seen before changes nothing. */
export function onTurnEnd(step: Step, turn: Turn, toolDigests: readonly string[]): void {
  const { stored } = step;
  if (stored.seenTurns.includes(turn.id)) return;
  stored.seenTurns = [...stored.seenTurns, turn.id].slice(-rememberedTurns);
  // Without a transcript the prompt is unknown. The message must count, or no turn limit would bind.
  const followsUs = turn.startedBy === 'kit' || (turn.startedBy === 'host' && !turn.prompt);
  const newest = followsUs && !stored.message?.answered ? stored.message : undefined;
  const message = messageIn(stored, turn.prompt) ?? newest;
  if (message) settle(step, message.id, 'delivered');
  for (const sent of [stored.message, stored.previous]) if (sent?.claim) sent.answered = true;
  discardStaleStep(step, 'The worker ended another turn first.');
  stored.quiet = turn.ending !== 'finished';

  const led = withLead(step);
  if (!led) return;
  const { id, startedBy, ending } = turn;
  addEvent(step, 'turn', oneLine(turn.reply, 200), { turn: id, startedBy, ending });
  takeTurn(led, turn, toolDigests);
}

/**
 * The worker keeps running into the guard. Its task is parked when the turn ends, with no call to
 * the advisor. Without a task, the lead waits at once.
 */
export function giveUpOnTurn(step: LeadStep, why: NonNullable<Lead['guarded']>): void {
  const { lead } = step;
  lead.guarded = why;
  if (!activeTask(lead) && isLeading(lead)) {
    startWaiting(step, { cause: 'stated', code: 'guard', text: why.reason });
  }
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

/** Counts the open turn toward a stall, once. */
export function countProgress({ lead }: LeadStep, tree: string | undefined): void {
  const { openTurn, progress } = lead;
  if (!openTurn || progress.countedTurn === openTurn.turn.id) return;
  const changed = tree !== progress.tree;
  const idle = !changed && !openTurn.newTools && openTurn.turn.startedBy !== 'user';
  lead.progress = {
    ...progress,
    tree,
    countedTurn: openTurn.turn.id,
    advice: changed ? [] : progress.advice,
    stalledTurns: idle ? progress.stalledTurns + 1 : 0,
  };
}

/** Applied after the verdict, because a turn that finishes a task or the goal is no stall. */
export function waitIfStalled(step: LeadStep): void {
  const turns = step.lead.progress.stalledTurns;
  if (!isLeading(step.lead) || turns < leadRules.stallTurns) return;
  dropPending(step, 'The worker makes no progress.');
  startWaiting(step, { cause: 'no_progress', turns });
}
