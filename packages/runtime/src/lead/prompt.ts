// Each call stands alone. The brief and the goal come first and never change, so that a provider
// can cache them; what follows is a window of fixed size.

import { fenced, formatCount, oneLine } from '@advisor-kit/core';
import { leadRules } from '@advisor-kit/core/rules/lead';
import type { ToolCall, Turn } from '@advisor-kit/core/turn';
import { taskBrief, taskName } from '../tasks/task.js';
import type { Evidence } from '../workspace/changed-files.js';
import { describeChecks } from '../workspace/check-result.js';
import { type RiskMatch, risksInMessage } from './risks.js';
import type { Lead, Task } from './state.js';
import { activeTask, blockedIds, isUnfinished, setbackOf } from './tasks.js';
import { describeSetback } from './wording.js';

/** How many of each the advisor is shown. */
const shown = { openTasks: 40, finishedTasks: 3, parkedTasks: 10 };

/** `text` is the change so far. */
export interface LeadEvidence extends Evidence {
  /** HEAD when that change began. */
  commit?: string;
  /** What the project tells its agents. */
  instructions?: string;
  /** What the worker has asked an advisor, oldest first. */
  consults?: { question: string; advice: string }[];
}

const bullets = (lines: readonly string[]) => lines.map((line) => `- ${line}`).join('\n');
const section = (title: string, body: string | undefined) => (body ? [`${title}\n${body}`] : []);

const choices = (actions: Record<string, { when: string }>) => [
  'Take the first action that fits:',
  bullets(Object.entries(actions).map(([name, { when }]) => `${name}: ${when}`)),
];

export function leadBrief({ taskFile }: Lead): string {
  const { brief, format, actions, listActions, listBrief, listFormat, reviewBrief } = leadRules;
  const { hold, answer, doubt, ...sources } = actions;
  if (!taskFile) return [brief, ...choices(actions), format].join('\n\n');
  const all = choices({ hold, answer, doubt, ...listActions, ...sources });
  return [brief, listBrief, ...all, reviewBrief, `${format} ${listFormat}`].join('\n\n');
}

export const goalSections = ({ goal, constraints }: Lead): string[] => [
  `The user's goal:\n${goal}`,
  ...section("The user's constraints:", bullets(constraints)),
];

export const taskText = ({ id, label, title, under, details }: Task): string =>
  taskBrief({ tasks: [], context: [] }, { id, label, title, under, details });

/** Without the other tasks: the advisor is shown the whole list, and the worker can read it. */
export const briefOf = ({ taskContext = [] }: Lead, task: Task): string =>
  taskBrief({ tasks: [], context: taskContext }, { ...task, ...task.listed });

function taskSections(lead: Lead): string[] {
  const { tasks } = lead;
  if (tasks.length === 0) return [];
  const blocked = blockedIds(tasks);
  const finished = tasks.filter(({ status }) => status.kind === 'finished');
  const unfinished = tasks.filter(isUnfinished);
  const listed = [...finished.slice(-shown.finishedTasks), ...unfinished.slice(0, shown.openTasks)];
  const line = ({ id, label, status, title }: Task) =>
    `${taskName({ id, label }).replace('Task ', '')} [${blocked.has(id) ? 'blocked' : status.kind}] ${oneLine(title, 160)}`;
  const active = activeTask(lead);
  const parked = tasks.flatMap((task) => {
    const setback = setbackOf(task);
    return setback ? `${taskName(task)}: ${oneLine(describeSetback(setback), 300)}` : [];
  });
  return [
    `The user's task list (${finished.length} finished, ${unfinished.length} to go):\n${bullets(listed.map(line))}`,
    ...section('Why tasks were parked:', bullets(parked.slice(-shown.parkedTasks))),
    active ? `In hand: ${briefOf(lead, active)}` : 'No task is in hand.',
    ...(active?.answers ?? []).map(
      ({ question, text }) => `It was parked for: ${question}\nThe user's answer on it: ${text}`,
    ),
  ];
}

const toolLine = ({ name, input, result, failed }: ToolCall) =>
  `${oneLine(name, 60)}${failed ? ' (failed)' : ''}: ${oneLine(input)} => ${oneLine(result)}`;

const starters = { user: 'the user', kit: 'the lead', host: "the worker's host" };

function contextSections({ context }: Turn): string[] {
  if (!context) return [];
  const { used, window: size } = context;
  const holds = `The worker's context holds ${formatCount(used)} tokens`;
  if (!size) return [`${holds}. Its host does not say how many fit.`];
  const left = Math.max(0, Math.round((1 - used / size) * 100));
  return [`${holds} of ${formatCount(size)}, so ${left}% is left.`];
}

const consultText = ({ question, advice }: { question: string; advice: string }) =>
  `It asked: ${oneLine(question)}\n${fenced(advice)}`;

function turnSections(turn: Turn): string[] {
  return [
    ...section(`The turn was started by ${starters[turn.startedBy]}:`, fenced(turn.prompt)),
    ...section('Its last tool calls:', bullets(turn.toolCalls.map(toolLine))),
    ...(turn.toolCallsUnknown ? ['Its tool calls are not known.'] : []),
    ...section('Still running in the background:', bullets(turn.background ?? [])),
    ...contextSections(turn),
    `The worker's last message:\n${fenced(turn.reply)}`,
    turn.suggestion
      ? `The suggested prompt on screen:\n${fenced(turn.suggestion)}`
      : 'No suggested prompt is on screen.',
  ];
}

function changeSections(lead: Lead, { text, gaps, commit }: LeadEvidence): string[] {
  const base = commit ? ` (base commit ${commit.slice(0, 12)})` : '';
  return [
    `What has changed in the files since ${activeTask(lead) ? 'this task' : 'the lead'} began${base}:\n${text}`,
    ...section('You are not shown the following, so take none of it as proven:', bullets(gaps)),
  ];
}

export function describeLastCheck({ lastCheck, tasks }: Lead): string {
  const task = tasks.find(({ id }) => id === lastCheck?.task);
  return lastCheck
    ? describeChecks(lastCheck.result, task ? taskName(task) : 'the goal')
    : 'None yet.';
}

const matchLines = (matches: RiskMatch[]) =>
  bullets(matches.map(({ id, quote }) => `${id}: ${oneLine(quote, 200)}`));

export function leadPrompt(lead: Lead, turn: Turn, evidence: LeadEvidence): string {
  const decisions = lead.decisions
    .slice(-leadRules.window.decisions)
    .map(({ action, text, reason }) => oneLine(`${action}: ${text ?? reason}`, 200));
  const matches = risksInMessage(lead, turn.reply).filter(({ id }) => !lead.allow.includes(id));
  return [
    ...goalSections(lead),
    ...section('Risky steps that the user has allowed:', bullets(lead.allow)),
    ...(evidence.instructions ? [evidence.instructions] : []),
    ...section('The checks, which the kit runs when you call work finished:', bullets(lead.checks)),
    ...section(
      'The advice from earlier consults on this work. The code may have moved on since.',
      evidence.consults?.slice(-leadRules.window.consults).map(consultText).join('\n'),
    ),
    ...taskSections(lead),
    ...changeSections(lead, evidence),
    ...section('The last run of the checks:', lead.checks[0] && describeLastCheck(lead)),
    ...section('Your latest decisions, oldest first:', bullets(decisions)),
    ...turnSections(turn),
    ...section(leadRules.riskQuestion, matchLines(matches)),
  ].join('\n\n');
}

export const riskPrompt = (lead: Lead, task: Task, matches: RiskMatch[]): string =>
  [
    ...goalSections(lead),
    ...section('Risky steps that the user has allowed:', bullets(lead.allow)),
    `The task:\n${fenced(taskText(task))}`,
    ...section('The words that a pattern matched:', matchLines(matches)),
  ].join('\n\n');
