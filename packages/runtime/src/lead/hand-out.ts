// Gives the worker its next task, and takes back one that keeps failing.

import { keepEnds, oneLine } from '@advisor-kit/core';
import { leadRules } from '@advisor-kit/core/rules/lead';
import { isPath, taskName } from '../tasks/task.js';
import { checkLine, checkReport, type FailedCheck } from '../workspace/check-result.js';
import { briefOf, goalSections } from './prompt.js';
import { customRisk, risksIn, unallowedRisk } from './risks.js';
import type { Lead, Setback, Task } from './state.js';
import {
  addEvent,
  dropPending,
  end,
  isLeading,
  type LeadStep,
  proceed,
  startWaiting,
  tell,
} from './step.js';
import { activeTask, changeTask, isUnfinished, nextTask } from './tasks.js';
import { describeSetback } from './wording.js';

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
  if (hasWorkToClose(lead) || needsRecheck(lead)) return true;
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
      // Each task of a run has a new worker, to which the last one's fate is no news.
      tell(step, [lead.run && !isActive ? undefined : opening, ...briefing(lead, task)], task.id);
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
  if (lead.run || lead.tasks.some(isUnfinished)) moveOn(step, activeTask(lead) && words);
  else tell(step, [words, ...goalSections(lead)]);
}

/** The task with all that the worker needs for it, since its context may be new or compacted. */
export function briefing(lead: Lead, task: Task): (string | undefined)[] {
  const isGoal = lead.run && !lead.taskFile;
  const stillOpen = task.status.kind === 'active' ? 'Still open: ' : '';
  return [
    ...goalSections(lead),
    lead.taskFile && isPath(lead.taskFile)
      ? `The task list is in ${[lead.taskFile, ...(lead.moreTaskFiles ?? [])].join(' and ')}.`
      : undefined,
    `${stillOpen}${isGoal ? say.goalIsTask : briefOf(lead, task)}`,
    ...(task.answers ?? []).map(
      ({ question, text }) =>
        `You needed the user for this task: ${question}\nThe user's own answer: ${text}`,
    ),
    ...(lead.run ? runBriefing(lead, task) : []),
    say.oneTask,
  ];
}

const failureLine = new RegExp(leadRules.failureLine, 'i');

/** What stays of a failure from one time to the next: no counts, times, ids or passing tests. */
export function failureMark(what: string, output: string): string {
  const lines = output.split('\n').map((line) => oneLine(line, 300));
  const telling = lines.filter((line) => failureLine.test(line));
  const steady = (telling.length > 0 ? telling : lines).map((line) =>
    line.replace(/\b(?:0x)?[\da-f-]{8,}\b|\b\d+(?:\.\d+)?(?:ms|s|m)?\b/gi, '#'),
  );
  return keepEnds([what, ...new Set(steady.sort())].join('\n'), 600);
}

/** The first line that says what failed, for a reason that is read without the output. */
export function firstErrorIn(output: string): string | undefined {
  const lines = output.split('\n').filter((line) => line.trim());
  const line = lines.find((it) => failureLine.test(it)) ?? lines.at(-1);
  return line && oneLine(line, 160);
}

/** Only a run can start its worker on another model. */
function tryStrongerModel(step: LeadStep, task: Task, setback: Setback): boolean {
  const { lead } = step;
  const index = (task.model ?? 0) + 1;
  const model = lead.run?.models[index];
  if (!model) return false;
  task.model = index;
  task.failedChecks = 0;
  task.rounds = 0;
  lead.progress = { ...lead.progress, stalledTurns: 0, advice: [] };
  changeTask(step, task, { kind: 'open' });
  const reason = describeSetback(lead, setback);
  const text = `${taskName(task)} gets a fresh try on ${model}. ${reason}`;
  addEvent(step, 'task_escalated', text, { task: task.id, model, reason });
  return true;
}

/** Ends this try at the task. Returns what the worker is told of it. */
export function giveUp(step: LeadStep, task: Task, setback: Setback): string | undefined {
  const { lead } = step;
  dropPending(step, 'Its task was given up.');
  task.lastTry = setback;
  if (tryStrongerModel(step, task, setback)) return undefined;
  const opening = park(step, task, setback);
  const mark = 'mark' in setback && setback.mark;
  if (!mark) return opening;
  const { failing } = lead.progress;
  const tasks = [...new Set([...(failing?.mark === mark ? failing.tasks : []), task.id])];
  lead.progress.failing = { mark, tasks };
  if (lead.run && tasks.length >= sameFailuresInRun) {
    startWaiting(step, { cause: 'same_failure', tasks, setback });
  }
  return opening;
}

export function giveUpAndMoveOn(step: LeadStep, task: Task, setback: Setback): void {
  const opening = giveUp(step, task, setback);
  if (isLeading(step.lead)) moveOn(step, opening);
}

/** Asks the worker to fix it. In a run, only a hand-out names its task to the outbox. */
export function sendFailure(step: LeadStep, check: FailedCheck, task?: Task): void {
  proceed(step, { cause: 'check_failed', check });
  const subject = task && `${taskName(task)}: ${task.title}`;
  tell(step, [subject, say.checkFailed, checkReport(check)], step.lead.run ? undefined : task?.id);
}

/** Counts a failure. False when that ends the try, so that the worker is not asked again. */
export function countFailure(step: LeadStep, retries: number, check: FailedCheck, task?: Task) {
  const { run, progress } = step.lead;
  progress.nothingLeft = [];
  const mark = failureMark(checkLine(check), check.output);
  // Outside a run, a parked task's work stays in the tree. When its failure shows again in the next
  // task, that task is not to blame, and goes back to the list.
  const earlier = !run && progress.failing?.mark === mark ? progress.failing.tasks : undefined;
  if (task && earlier && !earlier.includes(task.id)) {
    changeTask(step, task, { kind: 'open' });
    startWaiting(step, { cause: 'inherited_failure', tasks: [...earlier, task.id], check });
    return false;
  }
  const counter = task ?? progress;
  const attempts = (counter.failedChecks ?? 0) + 1;
  counter.failedChecks = attempts;
  const firstError = run && firstErrorIn(check.output);
  if (check.result === 'unstable') startWaiting(step, { cause: 'check_unstable', check });
  else if (attempts <= retries) return true;
  else if (task)
    giveUpAndMoveOn(step, task, { cause: 'checks', check, attempts, firstError, mark });
  else startWaiting(step, { cause: 'check_failed', check, attempts });
  return false;
}

// The rest is only for a run.

/** A run rolls each task back, so it takes this many in a row to show one cause. */
const sameFailuresInRun = 3;
const earlierTasksShown = 8;

/** All that a new worker learns of earlier tasks and tries. */
function runBriefing(lead: Lead, { lastTry, refs }: Task): (string | undefined)[] {
  const earlier = lead.tasks.flatMap((task) => {
    const name = `- ${taskName(task)}, ${oneLine(task.title, 100)}:`;
    if (task.status.kind === 'parked') return `${name} not done, and none of its work is here.`;
    return task.commit ? `${name} done, in ${oneLine(task.files?.join(', ') ?? '', 160)}` : [];
  });
  const checks = lead.checks.map((check) => `\`${oneLine(check, 300)}\``).join(', ');
  return [
    earlier[0] && `The latest tasks before yours:\n${earlier.slice(-earlierTasksShown).join('\n')}`,
    lastTry && `An earlier try at this task failed. ${describeSetback(lead, lastTry)}`,
    refs?.[0] && `${say.keptAt} \`git show ${refs.at(-1)}\``,
    checks && `These must pass afterwards: ${checks}`,
    say.inRun,
  ];
}

/** A run's driver first commits or rolls back the work on a task that has left the worker's hands. */
export const hasWorkToClose = ({ run, tasks }: Lead): boolean =>
  run?.work !== undefined &&
  (run.work.passed !== undefined || run.work.task !== activeTask({ tasks })?.id);

/** After a rollback or a resume, it then checks the last good commit. */
export const needsRecheck = ({ run }: Lead): boolean => run?.recheck === true && !run.work;
