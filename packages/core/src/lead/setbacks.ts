// What becomes of a task that does not get done: a stronger model, parking, or one hold for all.
import { keepEnds, oneLine } from '../text.js';
import type { Turn } from '../turn/index.js';
import { park } from './hand-out.js';
import { leadRules } from './rules.js';
import type { Task } from './state.js';
import { commandToGoOn, dropPending, hold, type LeadStep, note } from './step.js';
import { changeTask, inHand, taskName } from './tasks.js';

export interface Setback {
  cause: NonNullable<Task['cause']>;
  reason: string;
  /** From `failureMark`, where two tasks can fail in the same way. */
  mark?: string;
}

const { sameFailure, run: rules } = leadRules;
const saysFailure = new RegExp(sameFailure.lines, 'i');

/** What stays of a failure from one time to the next: no counts, times, ids or passing tests. */
export function failureMark(what: string, output = ''): string {
  const lines = output.split('\n').map((line) => oneLine(line, 300));
  const telling = lines.filter((line) => saysFailure.test(line));
  const steady = (telling.length > 0 ? telling : lines).map((line) =>
    line.replace(/\b(?:0x)?[\da-f-]{8,}\b|\b\d+(?:\.\d+)?(?:ms|s|m)?\b/gi, '#'),
  );
  return keepEnds([what, ...new Set(steady.sort())].join('\n'), sameFailure.markLength);
}

/** The first line that says what failed, for a reason that is read without the output. */
export function gistOf(output: string): string {
  const lines = output.split('\n').filter((line) => line.trim());
  const line = lines.find((it) => saysFailure.test(it)) ?? lines.at(-1);
  return line ? ` It says: "${oneLine(line, 160)}"` : '';
}

export function holdForSameFailure(step: LeadStep, ids: readonly number[], what: string): void {
  const retry = `${commandToGoOn(step.lead)} --retry`;
  const reason = `Tasks ${ids.join(', ')} failed in the same way, so the cause is likely one. ${what} Put that right, then: ${retry}`;
  hold(step, { cause: 'same_failure', reason });
}

function tryStrongerModel(step: LeadStep, task: Task, reason: string): boolean {
  const place = (task.model ?? 0) + 1;
  const model = step.lead.run?.models[place];
  if (!model) return false;
  Object.assign(task, { model: place, failedChecks: 0, rounds: 0 });
  Object.assign(step.lead, { stalledTurns: 0, said: [] });
  changeTask(step, task, 'open');
  const text = `${taskName(task)} gets a fresh try on ${model}. ${reason}`;
  note(step, 'task_escalated', text, { task: task.id, model, reason });
  return true;
}

/** Ends this try at the task. Returns what the worker is told of it. */
export function giveUp(step: LeadStep, task: Task, { cause, reason, mark }: Setback) {
  const { lead } = step;
  dropPending(step, 'Its task was given up.');
  task.lastTry = reason;
  if (tryStrongerModel(step, task, reason)) return undefined;
  const opening = park(step, task, { question: reason, cause, failure: mark });
  const before = mark !== undefined && lead.failing?.mark === mark ? lead.failing.tasks : [];
  const tasks = [...new Set([...before, task.id])];
  if (mark !== undefined) lead.failing = { mark, tasks };
  if (lead.run && tasks.length >= sameFailure.tasksInRun) holdForSameFailure(step, tasks, reason);
  return opening;
}

/**
 * Outside a run, a parked task's work stays in the tree. When its failure shows again in the next
 * task, that task is not to blame, and goes back to the list.
 */
export function holdIfInherited(step: LeadStep, task: Task, mark: string, what: string): boolean {
  const { failing, run } = step.lead;
  if (run || failing?.mark !== mark || failing.tasks.includes(task.id)) return false;
  changeTask(step, task, 'open');
  holdForSameFailure(step, [...failing.tasks, task.id], what);
  return true;
}

/** A run's turn that ended in an error. False when waiting may cure it. */
export function onWorkerError(step: LeadStep, { failure = 'crashed', reply }: Turn): boolean {
  const { lead } = step;
  const task = inHand(lead);
  const work = lead.run?.work;
  if (!task || !work || leadRules.passingFailures.includes(failure)) return false;
  const said = oneLine(reply, 400);
  const reason = `The worker's turn ended in an error: ${said}`;
  work.errors += 1;
  if (rules.userFailures.includes(failure)) {
    const remedy = `Put that right, then: ${commandToGoOn(lead)}`;
    hold(step, { cause: 'worker_error', reason: `The worker cannot start (${said}). ${remedy}` });
  } else if (work.errors > rules.errorRetries) {
    giveUp(step, task, { cause: 'worker', reason, mark: failureMark(failure, said) });
  } else {
    if (failure === 'session_lost') Object.assign(work, { session: undefined, totals: undefined });
    const sentence = reason.replace(/[^.!?]$/, '$&.');
    note(step, 'worker_retried', `${sentence} It is started again.`, { task: task.id, failure });
  }
  return true;
}

/** In a run, a task that goes round in circles is given up, and the night goes on. */
export function giveUpIfStalled(step: LeadStep): void {
  const { lead } = step;
  const task = inHand(lead);
  const work = lead.run?.work;
  if (!task || !work || work.passed || lead.state !== 'leading') return;
  // A goal that is the one task has the whole run's turns.
  const hasTurns = !lead.taskFile || work.turns < rules.taskTurns;
  if (hasTurns && lead.stalledTurns < leadRules.stallTurns) return;
  const reason = `The worker did not finish it in ${work.turns} turns. The advisor last said: ${lead.reason}`;
  giveUp(step, task, { cause: 'stalled', reason });
}
