import { oneLine, plural } from '@advisor-kit/core';
import { leadRules } from '@advisor-kit/core/rules/lead';
import { goalSections, taskText } from './prompt.js';
import type { RiskMatch } from './risks.js';
import type { Lead, Task } from './state.js';
import { end, goOn, hold, type LeadStep, resumeCommand, tell } from './step.js';
import { activeTask, changeTask, isUnfinished, nextTask, taskName } from './tasks.js';

/** Finds every risky step in a text, allowed or not. */
export type RiskFinder = (text: string) => RiskMatch[];

const { say, window } = leadRules;

/** What the user has to approve in these texts, if anything. */
export function riskIn(
  { lead }: LeadStep,
  texts: readonly string[],
  find: RiskFinder,
  declared: RiskMatch[] = [],
) {
  const found = [...[...new Set(texts)].flatMap(find), ...declared];
  const matches = found.filter(({ id }) => !lead.allow.includes(id));
  const risks = [...new Set(matches.map(({ id }) => id))];
  const flags = risks.map((id) => `--allow ${id}`).join(' ');
  const quote = oneLine(matches[0]?.quote ?? '', 160);
  const reason = `"${quote}" is a risky step, which needs you. To permit its kind: ${resumeCommand(lead)} ${flags}`;
  return risks.length > 0 ? { risks, reason } : undefined;
}

const answerText = ({ question, answer }: Task) =>
  answer && `You needed the user for this task: ${question}\nThe user's own answer: ${answer}`;

export function park(
  step: LeadStep,
  task: Task,
  why: Pick<Task, 'question' | 'blocks' | 'risks' | 'cause' | 'failure'>,
): string {
  const { question, blocks, risks, failure, cause = risks ? 'risk' : 'question' } = why;
  const answered = answerText(task);
  if (answered) task.answers = [...(task.answers ?? []), answered].slice(-window.answers);
  Object.assign(task, { question, blocks, risks, cause, failure, answer: undefined });
  changeTask(step, task, 'parked');
  step.lead.stalledTurns = 0;
  return `${taskName(task)} ${say.parked}`;
}

/** A task that the user has answered on is theirs to give, whatever it says. */
function nextSafeTask(step: LeadStep, find: RiskFinder): Task | undefined {
  for (;;) {
    const task = nextTask(step.lead.tasks);
    if (!task || task.answer || task.state === 'active') return task;
    const risk = riskIn(step, [task.title, task.details], find);
    if (!risk) return task;
    park(step, task, { question: risk.reason, risks: risk.risks });
  }
}

/** All that a fresh context learns of the tasks before its own. */
function earlierTasks({ tasks }: Lead): string | undefined {
  const lines = tasks.flatMap((task) => {
    const name = `- ${taskName(task)}, ${oneLine(task.title, 100)}:`;
    if (task.state === 'parked') return `${name} not done, and none of its work is here.`;
    return task.commit ? `${name} done, in ${oneLine(task.files?.join(', ') ?? '', 160)}` : [];
  });
  const shown = lines.slice(-window.earlierTasks);
  return shown.length > 0 ? `The latest tasks before yours:\n${shown.join('\n')}` : undefined;
}

function earlierTry({ lastTry, refs }: Task): string | undefined {
  const kept = refs?.length ? `${say.keptAt} \`git show ${refs.at(-1)}\`` : undefined;
  const failed = lastTry && `An earlier try at this task failed. ${lastTry}`;
  return [failed, kept].filter(Boolean).join('\n');
}

/** The task with all that the worker needs for it, since its context may be new or compacted. */
export function briefing(lead: Lead, task: Task): (string | undefined)[] {
  const { run, checks } = lead;
  const isGoal = run && !lead.taskFile;
  const checked = checks.map((check) => `\`${oneLine(check, 300)}\``).join(', ');
  return [
    ...goalSections(lead),
    run && earlierTasks(lead),
    `${task.state === 'active' ? 'Still open: ' : ''}${isGoal ? say.goalIsTask : taskText(task)}`,
    run && earlierTry(task),
    ...(task.answers ?? []),
    answerText(task),
    run && checked && `These must pass afterwards: ${checked}`,
    run && say.inRun,
    say.oneTask,
  ];
}

/** A run's driver first commits or rolls back the work on a task that has left the worker's hands. */
export const hasWorkToClose = ({ run, tasks }: Lead): boolean =>
  run?.work !== undefined &&
  (run.work.passed !== undefined || run.work.task !== activeTask({ tasks })?.id);

/** After a rollback or a resume, it then checks the last good commit. */
export const needsRecheck = ({ run }: Lead): boolean => run?.recheck === true && !run.work;

/** Sends the task in hand or the next that can move. False when there is none. */
export function handOut(step: LeadStep, find: RiskFinder, opening?: string): boolean {
  const { lead } = step;
  if (hasWorkToClose(lead) || needsRecheck(lead)) return true;
  const task = nextSafeTask(step, find);
  if (!task) return false;
  goOn(step, `The worker has task ${task.id}: ${oneLine(task.title, 120)}`);
  const isNews = !lead.run || task.state === 'active';
  tell(step, [isNews ? opening : undefined, ...briefing(lead, task)], task.id);
  return true;
}

export function holdForParked(step: LeadStep): void {
  const parked = step.lead.tasks.filter(({ state }) => state === 'parked');
  const waiting = step.lead.tasks.filter(isUnfinished).length - parked.length;
  const questions = parked.slice(0, 3).map(({ id, question }) => `Task ${id}: ${question}`);
  const more = parked.length > 3 ? [`(${parked.length - 3} more in \`advisor status\`.)`] : [];
  const behind = waiting > 0 ? `, and ${plural(waiting, 'task')} behind` : '';
  const count = `Nothing else can move: ${plural(parked.length, 'task')} parked${behind}.`;
  hold(step, { cause: 'parked', reason: [count, ...questions, ...more].join(' ') });
}

export function finish(step: LeadStep, summary: string, isChecked: boolean): void {
  const { testFlags } = step.lead;
  const checked = isChecked ? 'The checks pass.' : 'No check command was set.';
  const flags =
    testFlags.length > 0 ? ` Look at the tests: ${testFlags.slice(0, 5).join('; ')}.` : '';
  end(step, 'done', `${summary} ${checked}${flags}`);
}

/** Hands out the next task. With none, the lead holds for the parked ones, or ends. */
export function moveOn(step: LeadStep, find: RiskFinder, opening?: string): void {
  const { lead } = step;
  if (handOut(step, find, opening)) return;
  const finished = lead.tasks.filter(({ state }) => state === 'finished');
  const unchanged = lead.run ? finished.filter((task) => task.unchanged).length : 0;
  const idle = unchanged > 0 ? `, ${unchanged} of them with no change` : '';
  const summary = `The list is worked through: ${plural(finished.length, 'task')} finished${idle}.`;
  if (lead.tasks.some(isUnfinished)) holdForParked(step);
  else if (lead.run?.redStart) end(step, 'done', `${summary} The checks were not seen to pass.`);
  else finish(step, summary, lead.checks.length > 0);
}

/** Gets an idle worker going when there is no turn for the advisor to judge. */
export function prompt(step: LeadStep, find: RiskFinder, words: string): void {
  const { lead } = step;
  const opening = activeTask(lead) ? words : undefined;
  if (lead.run) moveOn(step, find, opening);
  else if (handOut(step, find, opening)) return;
  else if (lead.tasks.some(isUnfinished)) holdForParked(step);
  else tell(step, [words, ...goalSections(lead)]);
}
