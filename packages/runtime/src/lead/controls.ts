// What people and the clock do to a lead.
import { badInput, stoppedByRule } from '@advisor-kit/core';
import { leadRules } from '@advisor-kit/core/rules/lead';
import { handOut, prompt, type RiskFinder } from './hand-out.js';
import type { HoldCause, NewHold, StoredConversation, Task } from './state.js';
import { addEvent, enqueue, goOn, hold, type LeadStep, withLead } from './step.js';
import { changeTask, isUnfinished } from './tasks.js';

export type Caller = 'user' | 'agent';

const { say } = leadRules;

/** The pending message and the open turn stay, for `resume`. */
export function pause(step: LeadStep, by: Caller, why: string): void {
  const { lead } = step;
  if (lead.state === 'paused') {
    if (by === 'user') lead.pausedBy = by;
    return;
  }
  lead.epoch += 1;
  const reason = `${why} To go on: advisor lead resume`;
  Object.assign(lead, { state: 'paused', pausedBy: by, reason });
  addEvent(step, 'paused', why, { by });
}

/** Whether something is under way that will move the lead on without a new prompt. */
export const hasOutstanding = ({ lead, stored: { message } }: LeadStep): boolean =>
  lead.open !== undefined || message?.state === 'pending' || message?.state === 'claimed';

const isWorking = ({ stored: { message, quiet } }: LeadStep) =>
  message?.state === 'delivered' && !message.answered && !quiet;

function reopen(step: LeadStep, task: Task): void {
  const fresh = { failedChecks: 0, rounds: undefined, cause: undefined, failure: undefined };
  Object.assign(task, { blocks: undefined, risks: undefined, ...fresh });
  changeTask(step, task, 'open');
}

/** Reopens every parked task but those that need consent. `resume` then sets them going. */
export function retryParked(step: LeadStep): void {
  const { lead } = step;
  for (const task of lead.tasks.filter(({ state, risks }) => state === 'parked' && !risks)) {
    task.model = undefined;
    reopen(step, task);
  }
}

const waitsForUser = new Set(['advisor', 'guard', 'risk']);

function restart(step: LeadStep, find: RiskFinder, reason: string): void {
  const held = step.lead.hold;
  if (held?.cause === 'same_failure') step.lead.failing = undefined;
  goOn(step, reason);
  if (hasOutstanding(step) || isWorking(step)) return;
  prompt(step, find, waitsForUser.has(held?.cause ?? '') ? say.notApproved : say.carryOn);
}

/** A hold waits for the user, so the worker can lift nothing but a pause of its own. */
export function resume(
  step: LeadStep,
  by: Caller,
  allow: readonly string[],
  find: RiskFinder,
): void {
  const { lead } = step;
  const ownPause = lead.state === 'paused' && lead.pausedBy === 'agent' && !lead.hold;
  if (by === 'agent' && lead.state !== 'leading' && !ownPause) {
    throw stoppedByRule(
      'user_only',
      `The lead is ${lead.state} for the user, so an agent cannot resume it. ${lead.reason}`,
      'Ask the user to run `advisor lead resume` in their own terminal.',
    );
  }
  lead.allow = [...new Set([...lead.allow, ...allow])];
  const permitted = (risks?: string[]) => risks?.every((id) => lead.allow.includes(id));
  for (const task of lead.tasks) {
    if (task.state === 'parked' && permitted(task.risks)) reopen(step, task);
  }
  if (lead.state === 'leading') return;
  if (lead.hold?.cause === 'risk' && !permitted(lead.hold.risks)) lead.open = undefined;
  if (by === 'user')
    Object.assign(lead, { stalledTurns: 0, retries: 0, failedChecks: 0, said: [] });
  restart(step, find, 'The lead was resumed.');
}

/** Lifts a hold whose time has come, or whose task list has work again. */
export function wake(step: LeadStep, find: RiskFinder): void {
  const { lead } = step;
  if (lead.state !== 'held' || !lead.hold) return;
  const { until, cause } = lead.hold;
  if (until && new Date(until) <= step.now) restart(step, find, 'The wait is over.');
  else if (cause === 'task_file') restart(step, find, 'The task file can be read again.');
  else if (cause === 'parked' && !handOut(step, find) && !lead.tasks.some(isUnfinished)) {
    restart(step, find, 'No task is parked any more.');
  }
}

function parkedTask({ lead }: LeadStep, id: number | undefined): Task | undefined {
  const parked = lead.tasks.filter(({ state }) => state === 'parked');
  const named = parked.find((task) => task.id === id);
  if (named || (id === undefined && parked.length <= 1)) return named ?? parked[0];
  const ids = parked.map((task) => task.id).join(', ');
  throw badInput(
    'which_task',
    id === undefined ? 'More than one task is parked.' : `Task ${id} is not parked.`,
    ids ? `Name one with --task: ${ids}.` : '`advisor status` shows what the lead waits for.',
  );
}

/** The user's answer to a parked question, or to the question that the lead holds for. */
export function answer(
  step: LeadStep,
  by: Caller,
  { text, task: id }: { text: string; task?: number },
  find: RiskFinder,
): void {
  const { lead } = step;
  if (by === 'agent') {
    throw stoppedByRule(
      'user_only',
      "An answer reaches the worker as the user's own words, so an agent cannot give one.",
      'Ask the user to run `advisor lead answer` in their own terminal.',
    );
  }
  if (id === undefined && (lead.hold?.cause === 'dialog' || lead.hold?.cause === 'blocked')) {
    throw stoppedByRule(
      'dialog_open',
      'The worker waits at a dialog, which the kit never types into. Your answer was not sent.',
      "Answer the dialog in the worker's window, or name a parked task with --task.",
    );
  }
  const asked = waitsForUser.has(lead.hold?.cause ?? '') && id === undefined;
  const task = asked ? undefined : parkedTask(step, id);
  if (!task && (lead.run || !lead.hold || lead.hold.cause === 'limit')) {
    throw badInput(
      'nothing_to_answer',
      'The lead has no open question.',
      '`advisor status` shows what it is doing.',
    );
  }
  addEvent(step, 'answered', text, {
    task: task?.id,
    question: task?.question ?? lead.hold?.reason,
  });
  if (task) {
    task.answer = text;
    reopen(step, task);
    if (lead.hold?.cause === 'same_failure' && lead.state === 'held')
      restart(step, find, 'You answered.');
    else wake(step, find);
    return;
  }
  Object.assign(lead, { open: undefined, stalledTurns: 0, failedChecks: 0, nothingLeft: [] });
  goOn(step, 'You answered.');
  enqueue(step, { text: `${leadRules.userLabel}\n\n${text}` });
}

/** Never replaces a pause or a hold of the lead's own, and repeats no notice. */
export function driverHold(step: LeadStep, why: Pick<NewHold, 'cause' | 'reason'>): void {
  const { state, hold: held } = step.lead;
  const replaces = state === 'held' && held?.byDriver && held.cause !== why.cause;
  if (state === 'leading' || replaces) hold(step, { ...why, byDriver: true });
}

export function driverRelease(step: LeadStep, cause: HoldCause | undefined): void {
  const { lead } = step;
  if (!lead.hold?.byDriver || (cause !== undefined && cause !== lead.hold.cause)) return;
  if (lead.state === 'held') goOn(step, 'The way to the worker is clear again.');
  else lead.hold = undefined;
}

// Far enough that no step or message of the lost file can be taken for a new one.
const pastAnyLost = 1_000_000;

/** A backup in place of a damaged conversation. What was under way is unknown, so it is dropped. */
export function restored(backup: StoredConversation, now: Date): StoredConversation {
  const { message: _, previous: __, ...stored } = structuredClone(backup);
  stored.messages += pastAnyLost;
  const step = withLead({ stored, now, events: [] });
  if (!step) return stored;
  Object.assign(step.lead, { epoch: step.lead.epoch + pastAnyLost, open: undefined });
  if (step.lead.state === 'leading') {
    hold(step, { cause: 'damaged_state', reason: restoredNotice, until: now.toISOString() });
  }
  return stored;
}

export const restoredNotice =
  "The lead's state file was damaged or lost, so the lead goes on from its last backup.";
