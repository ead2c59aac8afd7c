import type { RiskMatch } from '../risks/index.js';
import { oneLine, plural } from '../text.js';
import { goalSections, taskText } from './prompt.js';
import { leadRules } from './rules.js';
import type { Task } from './state.js';
import { goOn, hold, type LeadStep, tell } from './step.js';
import { changeTask, isUnfinished, nextTask, taskName } from './tasks.js';

/** Finds every risky step in a text, allowed or not. */
export type RiskFinder = (text: string) => RiskMatch[];

const { say } = leadRules;

/** What the user has to approve in these texts, if anything. */
export function riskIn({ lead }: LeadStep, texts: readonly string[], find: RiskFinder) {
  const matches = [...new Set(texts)].flatMap(find).filter(({ id }) => !lead.allow.includes(id));
  const risks = [...new Set(matches.map(({ id }) => id))];
  const flags = risks.map((id) => `--allow ${id}`).join(' ');
  const quote = oneLine(matches[0]?.quote ?? '', 160);
  const reason = `"${quote}" is a risky step, which needs you. To permit its kind: advisor lead resume ${flags}`;
  return risks.length > 0 ? { risks, reason } : undefined;
}

export function park(
  step: LeadStep,
  task: Task,
  why: Pick<Task, 'question' | 'blocks' | 'risks'>,
): string {
  const { question, blocks, risks } = why;
  Object.assign(task, { question, blocks, risks, answer: undefined });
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

/** Sends the task in hand or the next that can move. False when there is none. */
export function handOut(step: LeadStep, find: RiskFinder, opening?: string): boolean {
  const task = nextSafeTask(step, find);
  if (!task) return false;
  goOn(step, `The worker has task ${task.id}: ${oneLine(task.title, 120)}`);
  const answer = `You needed the user for this task: ${task.question}\nThe user's own answer: ${task.answer}`;
  tell(
    step,
    [
      opening,
      ...(step.lead.turns === 0 ? goalSections(step.lead) : []),
      task.state === 'active' ? `Still open: ${taskText(task)}` : taskText(task),
      task.answer && answer,
      say.oneTask,
    ],
    task.id,
  );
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

/** Gets an idle worker going when there is no turn for the advisor to judge. */
export function prompt(step: LeadStep, find: RiskFinder, words: string): void {
  const { lead } = step;
  const inHand = lead.tasks.some(({ state }) => state === 'active');
  if (handOut(step, find, inHand ? words : undefined)) return;
  if (lead.tasks.some(isUnfinished)) holdForParked(step);
  else tell(step, [words, ...goalSections(lead)]);
}
