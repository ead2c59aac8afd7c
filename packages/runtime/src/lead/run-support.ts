// The steps that a lead takes only for `advisor run`. The rest of what a run needs is marked in
// state.ts, hand-out.ts and evidence.ts, and elsewhere stands behind a test of `lead.run`.
import { oneLine } from '@advisor-kit/core';
import { leadRules } from '@advisor-kit/core/rules/lead';
import type { Turn } from '@advisor-kit/core/turn';
import { type CheckResult, checkLine, type FailedCheck } from '../workspace/check-result.js';
import { countFailure, failureMark, giveUp, giveUpAndMoveOn, sendFailure } from './hand-out.js';
import type { Task } from './state.js';
import { addEvent, isLeading, type LeadStep, startWaiting } from './step.js';
import { activeTask } from './tasks.js';
import { describeSetback } from './wording.js';

const turnsPerTry = 10;
/** How often a worker whose turn ends in an error is started again. */
const errorRetries = 1;

/**
 * A run's checks come before the advisor. A task's first failure goes straight back, its last one
 * ends the try, and only those between are worth a call.
 */
export function keepChecks(step: LeadStep, retries: number, checks: CheckResult): void {
  const { lead } = step;
  const { openTurn } = lead;
  const task = activeTask(lead);
  if (!openTurn) return;
  lead.lastCheck = { task: task?.id, result: checks };
  openTurn.checks = checks;
  if (checks.result === 'passed') return;
  lead.openTurn = undefined;
  if (!task || !countFailure(step, retries, checks, task)) return;
  if (task.failedChecks === 1) sendFailure(step, checks, task);
  else lead.openTurn = openTurn;
}

/** A commit that a git hook refuses, or that fails the checks after a hook has changed it. */
export function refuseCommit(
  step: LeadStep,
  retries: number,
  task: Task,
  check: FailedCheck,
): void {
  task.failedChecks = (task.failedChecks ?? 0) + 1;
  if (task.failedChecks <= retries) sendFailure(step, check, task);
  else {
    const mark = failureMark(checkLine(check), check.output);
    const output = oneLine(check.output, 300);
    giveUpAndMoveOn(step, task, { cause: 'commit', check, output, mark });
  }
}

/** A turn that ended in an error. False when waiting may cure it. */
export function onWorkerError(step: LeadStep, { failure = 'crashed', reply }: Turn): boolean {
  const { lead } = step;
  const task = activeTask(lead);
  const work = lead.run?.work;
  if (!task || !work || leadRules.passingFailures.includes(failure)) return false;
  const detail = oneLine(reply, 400);
  const setback = { cause: 'worker_error', detail, mark: failureMark(failure, detail) } as const;
  work.errors += 1;
  if (leadRules.run.userFailures.includes(failure)) {
    startWaiting(step, { cause: 'cannot_start', detail });
  } else if (work.errors > errorRetries) giveUp(step, task, setback);
  else {
    if (failure === 'session_lost') {
      work.session = undefined;
      work.totals = undefined;
    }
    const sentence = describeSetback(lead, setback).replace(/[^.!?]$/, '$&.');
    const data = { task: task.id, failure };
    addEvent(step, 'worker_retried', `${sentence} It is started again.`, data);
  }
  return true;
}

/** A task that goes round in circles is given up, and the run goes on. */
export function giveUpIfStalled(step: LeadStep): void {
  const { lead } = step;
  const task = activeTask(lead);
  const work = lead.run?.work;
  if (!task || !work || work.passed || !isLeading(lead)) return;
  // A goal that is the one task has the whole run's turns.
  const hasTurns = !lead.taskFile || work.turns < turnsPerTry;
  if (hasTurns && lead.progress.stalledTurns < leadRules.stallTurns) return;
  const lastAdvice = lead.decisions.at(-1)?.reason;
  giveUp(step, task, { cause: 'out_of_turns', turns: work.turns, lastAdvice });
}
