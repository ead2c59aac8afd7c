// Picks the next task and gives it to the worker, or finds that none can move.
import { oneLine } from '@advisor-kit/core';
import { leadRules } from '@advisor-kit/core/rules/lead';
import { taskName } from '../tasks/task-list.js';
import { goalSections, taskText } from './prompt.js';
import { customRisk, risksIn, unallowedRisk } from './risks.js';
import type { Lead, Setback, Task } from './state.js';
import { end, type LeadStep, proceed, startWaiting, tell } from './step.js';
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
export const risksOfTask = (lead: Lead, { title, details }: Task) =>
  risksIn(lead, [title, details]).filter(({ id }) => !lead.allow.includes(id));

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
    `${stillOpen}${isGoal ? say.goalIsTask : taskText(task)}`,
    ...(task.answers ?? []).map(
      ({ question, text }) =>
        `You needed the user for this task: ${question}\nThe user's own answer: ${text}`,
    ),
    ...(lead.run ? runBriefing(lead, task) : []),
    say.oneTask,
  ];
}

// The rest is only for a run.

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
