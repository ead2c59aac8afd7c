// Gives the worker its next task, and takes back one that keeps failing.

import { leadRules } from '@advisor-kit/core/rules/lead';
import { isPath, taskName } from '../tasks/task.js';
import { checkLine, checkReport, type FailedCheck } from '../workspace/check-result.js';
import { failureMark } from '../workspace/failure-text.js';
import { briefOf, goalSections } from './prompt.js';
import { customRisk, risksIn, unallowedRisk } from './risks.js';
import type { Lead, Setback, Task } from './state.js';
import { dropPending, end, isLeading, type LeadStep, proceed, startWaiting, tell } from './step.js';
import { activeTask, changeTask, isUnfinished, nextTask } from './tasks.js';

const { say } = leadRules;

/** Returns what the worker is told of it. */
export function park(step: LeadStep, task: Task, setback: Setback): string {
  changeTask(step, task, { kind: 'parked', setback });
  step.lead.progress.stalledTurns = 0;
  return `${taskName(task)} ${say.parked}`;
}

/** The patterns that a task's text matches, of the kinds that the user has not allowed. */
export const risksOfTask = (lead: Lead, { title, details, listed }: Task) =>
  risksIn(lead, [title, details, ...(listed?.criteria ?? []), listed?.check ?? '']).filter(
    ({ id }) => !lead.allow.includes(id),
  );

/** Sends the active task or the next that can move. False when there is none. */
export function handOut(step: LeadStep, opening?: string): boolean {
  const { lead } = step;
  for (let task = nextTask(lead.tasks); task; task = nextTask(lead.tasks)) {
    const isActive = task.status.kind === 'active';
    const matches = isActive || task.riskCleared ? [] : risksOfTask(lead, task);
    // The user's own patterns are a rule. A built-in one may match a task that only writes code.
    const forbidden = unallowedRisk(
      lead,
      matches.filter(({ id }) => id === customRisk),
    );
    if (forbidden) {
      park(step, task, forbidden);
      continue;
    }
    if (matches.length > 0) {
      lead.riskCheck = { task: task.id, opening };
      proceed(step, { cause: 'checking_risk', task: task.id });
    } else {
      proceed(step, { cause: 'handed_out', task: task.id });
      tell(step, [opening, ...briefing(lead, task)], task.id);
    }
    return true;
  }
  return false;
}

/** Hands out the next task. With none, the lead waits for the parked ones, or ends. */
export function moveOn(step: LeadStep, opening?: string): void {
  if (handOut(step, opening)) return;
  if (step.lead.tasks.some(isUnfinished)) startWaiting(step, { cause: 'parked' });
  else end(step, 'done', { cause: 'list_finished' });
}

/** Gets an idle worker going when there is no turn for the advisor to judge. */
export function promptWorker(step: LeadStep, words: string): void {
  const { lead } = step;
  if (lead.tasks.some(isUnfinished)) moveOn(step, activeTask(lead) && words);
  else tell(step, [words, ...goalSections(lead)]);
}

/** The task with all that the worker needs for it, since its context may be new or compacted. */
function briefing(lead: Lead, task: Task): (string | undefined)[] {
  const stillOpen = task.status.kind === 'active' ? 'Still open: ' : '';
  return [
    ...goalSections(lead),
    lead.taskFile && isPath(lead.taskFile)
      ? `The task list is in ${[lead.taskFile, ...(lead.moreTaskFiles ?? [])].join(' and ')}.`
      : undefined,
    `${stillOpen}${briefOf(lead, task)}`,
    ...(task.answers ?? []).map(
      ({ question, text }) =>
        `You needed the user for this task: ${question}\nThe user's own answer: ${text}`,
    ),
    say.oneTask,
  ];
}

/** Parks a task that keeps failing, and hands out the next. */
export function giveUp(step: LeadStep, task: Task, setback: Setback): void {
  const { progress } = step.lead;
  dropPending(step, 'Its task was given up.');
  const opening = park(step, task, setback);
  if (setback.cause === 'checks') {
    const { mark } = setback;
    const earlier = progress.failing?.mark === mark ? progress.failing.tasks : [];
    progress.failing = { mark, tasks: [...new Set([...earlier, task.id])] };
  }
  if (isLeading(step.lead)) moveOn(step, opening);
}

/** Asks the worker to fix it. */
export function sendFailure(step: LeadStep, check: FailedCheck, task?: Task): void {
  proceed(step, { cause: 'check_failed', check });
  const subject = task && `${taskName(task)}: ${task.title}`;
  tell(step, [subject, say.checkFailed, checkReport(check)], task?.id);
}

/** Counts a failure. False when that ends the try, so that the worker is not asked again. */
export function countFailure(step: LeadStep, retries: number, check: FailedCheck, task?: Task) {
  const { progress } = step.lead;
  progress.nothingLeft = [];
  const mark = failureMark(checkLine(check), check.output);
  // A parked task's work stays in the tree. When its failure shows again in the next task,
  // that task is not to blame, and goes back to the list.
  const earlier = progress.failing?.mark === mark ? progress.failing.tasks : undefined;
  if (task && earlier && !earlier.includes(task.id)) {
    changeTask(step, task, { kind: 'open' });
    startWaiting(step, { cause: 'inherited_failure', tasks: [...earlier, task.id], check });
    return false;
  }
  const counter = task ?? progress;
  const attempts = (counter.failedChecks ?? 0) + 1;
  counter.failedChecks = attempts;
  if (check.result === 'unstable') startWaiting(step, { cause: 'check_unstable', check });
  else if (attempts <= retries) return true;
  else if (task) giveUp(step, task, { cause: 'checks', check, attempts, mark });
  else startWaiting(step, { cause: 'check_failed', check, attempts });
  return false;
}
