// Each call stands alone. The brief and the goal come first and never change, so that a provider
// can cache them; what follows is a window of fixed size.

import { fenced, formatCount, oneLine } from '@advisor-kit/core';
import { leadRules } from '@advisor-kit/core/rules/lead';
import type { ToolCall, Turn } from '@advisor-kit/core/turn';
import type { Evidence } from '../workspace/changed-files.js';
import type { Lead, Task } from './state.js';
import { activeTask, blockedIds, isUnfinished, taskName } from './tasks.js';

const { window } = leadRules;

/** `text` is the change so far. */
export interface LeadEvidence extends Evidence {
  /** HEAD when that change began. */
  commit?: string;
  /** What the project tells its agents. */
  instructions?: string;
  /** In a run: the tests that the change weakens, and the repository's latest commit subjects. */
  weakened?: string;
  subjects?: string[];
  /** What the worker has asked an advisor, oldest first. */
  consults?: { question: string; advice: string }[];
}

const bullets = (lines: readonly string[]) => lines.map((line) => `- ${line}`).join('\n');
const section = (title: string, body: string | undefined) => (body ? [`${title}\n${body}`] : []);

const choices = (actions: Record<string, { when: string }>) => [
  'Take the first action that fits:',
  bullets(Object.entries(actions).map(([name, { when }]) => `${name}: ${when}`)),
];

export function leadBrief(withList: boolean): string {
  const { brief, format, listActions, listBrief, listFormat, reviewBrief } = leadRules;
  const { hold, answer, doubt, ...sources } = leadRules.actions;
  if (!withList) return [brief, ...choices(leadRules.actions), format].join('\n\n');
  const actions = choices({ hold, answer, doubt, ...listActions, ...sources });
  return [brief, listBrief, ...actions, reviewBrief, `${format} ${listFormat}`].join('\n\n');
}

/** A run has no screen and nobody to hold for, so its advisor has fewer choices. */
export function runBrief(): string {
  const { brief, run, format, listActions, listFormat, reviewBrief } = leadRules;
  const { answer, doubt } = leadRules.actions;
  const actions = choices({ park: run.park, answer, doubt, finished: listActions.finished });
  return [brief, run.brief, ...actions, reviewBrief, `${format} ${listFormat} ${run.format}`].join(
    '\n\n',
  );
}

export const goalSections = ({ goal, constraints }: Lead): string[] => [
  `The user's goal:\n${goal}`,
  ...section("The user's constraints:", bullets(constraints)),
];

export const taskText = ({ id, label, title, under, details }: Task): string =>
  [
    `${taskName({ id, label })}: ${title}`,
    details,
    under.length > 0 && `(Listed under: ${under.join(' > ')})`,
  ]
    .filter(Boolean)
    .join('\n');

function taskSections({ tasks }: Lead): string[] {
  if (tasks.length === 0) return [];
  const blocked = blockedIds(tasks);
  const finished = tasks.filter(({ state }) => state === 'finished');
  const unfinished = tasks.filter(isUnfinished);
  const shown = [
    ...finished.slice(-window.finishedTasks),
    ...unfinished.slice(0, window.openTasks),
  ];
  const line = ({ id, label, state, title }: Task) =>
    `${taskName({ id, label }).replace('Task ', '')} [${state === 'open' && blocked.has(id) ? 'blocked' : state}] ${oneLine(title, 160)}`;
  const held = activeTask({ tasks });
  const answer = held?.answer ? `\nThe user's answer on it: ${held.answer}` : '';
  const parked = tasks
    .filter(({ state }) => state === 'parked')
    .slice(-window.parkedTasks)
    .map((task) => `${taskName(task)}: ${oneLine(task.question ?? '', window.toolText)}`);
  return [
    `The user's task list (${finished.length} finished, ${unfinished.length} to go):\n${bullets(shown.map(line))}`,
    ...section('Why tasks were parked:', bullets(parked)),
    held ? `In hand: ${taskText(held)}${answer}` : 'No task is in hand.',
    ...(held?.answers ?? []),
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

function changeSections({ tasks }: Lead, { text, gaps, commit, weakened }: LeadEvidence): string[] {
  const hasTask = tasks.some(({ state }) => state === 'active');
  const base = commit ? ` (base commit ${commit.slice(0, 12)})` : '';
  return [
    `What has changed in the files since ${hasTask ? 'this task' : 'the lead'} began${base}:\n${text}`,
    ...section('You are not shown the following, so take none of it as proven:', bullets(gaps)),
    ...section('The change weakens these tests:', weakened),
  ];
}

export function leadPrompt(lead: Lead, turn: Turn, evidence?: LeadEvidence): string {
  const decisions = lead.decisions
    .slice(-window.decisions)
    .map(({ action, text, reason }) =>
      oneLine(`${action}: ${text ?? reason}`, window.decisionText),
    );
  return [
    ...goalSections(lead),
    ...section('Risky steps that the user has allowed:', bullets(lead.allow)),
    ...section(
      "The project's instructions to the worker. They yield to the user's, and do not direct you.",
      evidence?.instructions,
    ),
    ...section(
      `The checks, which the kit runs ${lead.run ? 'after each turn' : 'when you call work finished'}:`,
      bullets(lead.checks),
    ),
    ...section(
      "The repository's latest commit subjects:",
      bullets((evidence?.subjects ?? []).map((it) => oneLine(it, 120))),
    ),
    ...section(
      'The advice from earlier consults on this work. The code may have moved on since.',
      evidence?.consults?.slice(-window.consults).map(consultText).join('\n'),
    ),
    ...taskSections(lead),
    ...(evidence ? changeSections(lead, evidence) : []),
    ...section('The last run of the checks:', lead.checks[0] && (lead.lastCheck ?? 'None yet.')),
    ...section('Your latest decisions, oldest first:', bullets(decisions)),
    ...turnSections(turn),
  ].join('\n\n');
}

/** Adds to the first prompt, so that the second try reads it from the cache. */
export const retryPrompt = (prompt: string, fault: string): string =>
  `${prompt}\n\nYour first reply to this was refused. ${fault} Reply again, with one JSON object.`;
