// What people, drivers, the clock and the config do to a lead. None of it calls a model.
import { badInput, isAdvisorError, noSpend, type Spend, stoppedByRule } from '@advisor-kit/core';
import { leadRules } from '@advisor-kit/core/rules/lead';
import type { Settings } from '@advisor-kit/core/settings';
import { statusAfter } from '@advisor-kit/core/task-graph';
import { readRunSpend, totalSpend } from '../advisor/budget.js';
import type { Kit } from '../system/kit.js';
import { isPath } from '../tasks/task.js';
import { handOut, promptWorker } from './hand-out.js';
import { limitNames } from './shared-state.js';
import type { Caller, Lead, Limits, Setback, Task, Wait } from './state.js';
import {
  addEvent,
  cancelStep,
  endWait,
  enqueue,
  isLeading,
  type LeadStep,
  proceed,
  startWaiting,
  waitOf,
  waitsFor,
  waitsUntil,
} from './step.js';
import { changeTask, graphStatus, isUnfinished, setbackOf, syncTasks } from './tasks.js';
import { describeSetback, describeStatus, holdOf } from './wording.js';

const { say } = leadRules;
const keptAnswers = 4;

/** Whether something is under way that will move the lead on without a new prompt. */
export const hasOutstanding = ({ lead, stored: { message } }: LeadStep): boolean =>
  lead.openTurn !== undefined ||
  lead.riskCheck !== undefined ||
  message?.state === 'pending' ||
  message?.state === 'claimed';

const asksUser = (lead: Lead) => waitsFor(lead, 'advisor', 'guard', 'risk');

function restart(step: LeadStep, by: 'command' | 'answer' | 'time' | 'task_file' | 'tasks'): void {
  const { lead, stored } = step;
  const words = asksUser(lead) ? say.notApproved : say.carryOn;
  if (waitsFor(lead, 'same_failure')) lead.progress.failing = undefined;
  proceed(step, { cause: 'resumed', by });
  const { message, quiet } = stored;
  const isWorking = message?.state === 'delivered' && !message.answered && !quiet;
  if (!hasOutstanding(step) && !isWorking) promptWorker(step, words);
}

/** Ends a wait whose time has come, or whose task list has work again. */
function wake(step: LeadStep): void {
  const { lead } = step;
  if (lead.status.kind !== 'waiting') return;
  const until = waitsUntil(lead);
  if (until && new Date(until) <= step.now) restart(step, 'time');
  else if (waitsFor(lead, 'task_file')) restart(step, 'task_file');
  else if (waitsFor(lead, 'parked') && !handOut(step) && !lead.tasks.some(isUnfinished)) {
    restart(step, 'tasks');
  }
}

const risksOf = (why: Setback | Wait | undefined) =>
  why && 'risks' in why ? why.risks : undefined;

function reopen(step: LeadStep, task: Task): void {
  task.failedChecks = 0;
  task.rounds = undefined;
  changeTask(step, task, { kind: 'open' });
}

/**
 * A wait is for the user to end, so the worker can end nothing but a pause of its own. `retry`
 * reopens every parked task but those that need consent.
 */
export function resume(step: LeadStep, by: Caller, allow: string[], retry = false): void {
  const { lead } = step;
  const { status } = lead;
  const isOwnPause = status.kind === 'paused' && status.by === 'agent' && !status.wait;
  if (by === 'agent' && !isLeading(lead) && !isOwnPause) {
    throw stoppedByRule(
      'user_only',
      `The lead is ${status.kind} for the user, so an agent cannot resume it. ${describeStatus(lead)}`,
      'Ask the user to run `advisor lead resume` in their own terminal.',
    );
  }
  lead.allow = [...new Set([...lead.allow, ...allow])];
  const isAllowed = (risks?: string[]) => risks?.every((id) => lead.allow.includes(id));
  for (const task of lead.tasks.filter(setbackOf)) {
    const risks = risksOf(setbackOf(task));
    if (isAllowed(risks) ?? retry) reopen(step, task);
  }
  if (isLeading(lead)) return;
  if (waitsFor(lead, 'risk') && !isAllowed(risksOf(waitOf(lead)))) lead.openTurn = undefined;
  if (by === 'user') {
    lead.progress = { ...lead.progress, stalledTurns: 0, retries: 0, failedChecks: 0, advice: [] };
  }
  restart(step, 'command');
}

function taskToAnswer({ tasks }: Lead, id: number | undefined): Task | undefined {
  const parked = tasks.filter(setbackOf);
  if (id === undefined && parked.length <= 1) return parked[0];
  const named = tasks.find((task) => task.id === id);
  if (named && statusAfter({ id: named.id, status: graphStatus(named) }, 'answer')) return named;
  const ids = parked.map((task) => task.id).join(', ');
  throw badInput(
    'which_task',
    id === undefined ? 'More than one task is parked.' : `There is no task ${id}.`,
    ids ? `Name one with --task: ${ids}.` : '`advisor status` shows what the lead waits for.',
  );
}

/** The user's answer to a parked task's question, or to the one that the lead waits with. */
export function answer(step: LeadStep, by: Caller, text: string, id?: number): void {
  const { lead } = step;
  if (by === 'agent') {
    throw stoppedByRule(
      'user_only',
      "An answer reaches the worker as the user's own words, so an agent cannot give one.",
      'Ask the user to run `advisor lead answer` in their own terminal.',
    );
  }
  if (id === undefined && waitsFor(lead, 'dialog', 'blocked')) {
    throw stoppedByRule(
      'dialog_open',
      'The worker waits at a dialog, which the kit never types into. Your answer was not sent.',
      "Answer the dialog in the worker's window, or name a parked task with --task.",
    );
  }
  const task = id === undefined && asksUser(lead) ? undefined : taskToAnswer(lead, id);
  if (task?.status.kind === 'parked') {
    const question = describeSetback(task.status.setback);
    addEvent(step, 'answered', text, { task: task.id, question });
    task.answers = [...(task.answers ?? []), { question, text }].slice(-keptAnswers);
    // A task that the user has answered on is theirs to give, whatever it says.
    task.riskCleared = true;
    reopen(step, task);
    if (lead.status.kind === 'waiting' && waitsFor(lead, 'same_failure')) restart(step, 'answer');
    else wake(step);
    return;
  }
  const wait = waitOf(lead);
  if (!wait || waitsFor(lead, 'limit')) {
    throw badInput(
      'nothing_to_answer',
      'The lead has no open question.',
      '`advisor status` shows what it is doing.',
    );
  }
  addEvent(step, 'answered', text, { question: holdOf(lead, wait).reason });
  cancelStep(lead);
  lead.progress = { ...lead.progress, stalledTurns: 0, failedChecks: 0, nothingLeft: [] };
  proceed(step, { cause: 'resumed', by: 'answer' });
  enqueue(step, { text: `${leadRules.userLabel}\n\n${text}` });
}

/** Never replaces a pause or a wait of the lead's own, and repeats no notice. */
export function driverHold(step: LeadStep, why: { cause: string; reason: string }): void {
  const { status } = step.lead;
  const replaces =
    status.kind === 'waiting' && status.wait.cause === 'driver' && status.wait.code !== why.cause;
  if (status.kind === 'leading' || replaces) {
    startWaiting(step, { cause: 'driver', code: why.cause, text: why.reason });
  }
}

export function driverRelease(step: LeadStep, code: string | undefined): void {
  const wait = waitOf(step.lead);
  if (wait?.cause === 'driver' && (code ?? wait.code) === wait.code) endWait(step, 'driver');
}

export const limitsOf = ({ limits }: Pick<Lead, 'limits'>, settings: Settings): Limits => ({
  turns: limits.turns ?? settings['lead.maxTurns'],
  hours: limits.hours ?? settings['lead.maxHours'],
  tokens: limits.tokens ?? settings['budget.run.tokens'],
  dollars: limits.dollars ?? settings['budget.run.dollars'],
});

/** The first of its limits that the lead has used up. */
function reachedLimit(lead: Lead, spend: Spend, now: Date): keyof Limits | undefined {
  const hours = (now.getTime() - Date.parse(lead.startedAt)) / 3_600_000;
  const used = { turns: lead.turns, hours, tokens: spend.tokens, dollars: spend.dollars };
  return limitNames.find((it) => used[it] >= lead.caps[it] && (used[it] > 0 || it !== 'dollars'));
}

/**
 * Rereads the task file, and returns the edit that takes it in with the settings. That edit returns
 * false when the file cannot be used.
 */
export async function rereadTasks(kit: Kit, known: Lead, settings: Settings) {
  const sources = known.taskFile ? [known.taskFile, ...(known.moreTaskFiles ?? [])] : [];
  const load = async () =>
    sources.length > 0 && sources.every(isPath)
      ? (await import('../tasks/load.js')).loadTasks({ ...kit, workspace: undefined }, sources)
      : undefined;
  const read = await load().catch((error: unknown) => {
    if (isAdvisorError(error)) return error;
    throw error;
  });
  return (step: LeadStep): boolean => {
    const { lead } = step;
    lead.caps = limitsOf(lead, settings);
    lead.riskyPatterns = settings.riskyPatterns;
    if (!isAdvisorError(read)) {
      if (read) syncTasks(step, read);
      return true;
    }
    const text = `${read.message} ${read.remedy}`;
    if (isLeading(lead)) startWaiting(step, { cause: 'stated', code: 'task_file', text });
    return false;
  };
}

/** The edit that is due before any step: the task file, waits that are over, and the limits. */
export async function prepareRefresh(kit: Kit, settings: Settings, known: Lead) {
  const takeTasks = await rereadTasks(kit, known, settings);
  const spend = totalSpend(await readRunSpend(kit, known.id));
  return (step: LeadStep): void => {
    const { lead, stored, now } = step;
    if (lead.id !== known.id) return;
    if (takeTasks(step)) wake(step);
    const needsVerdict = lead.openTurn !== undefined && !lead.openTurn.verdict;
    const needsCall = needsVerdict || lead.riskCheck !== undefined;
    if (!isLeading(lead) || (!needsCall && stored.message?.state !== 'pending')) return;
    // A message that is paid for already is not held back for its cost.
    const limit = reachedLimit(lead, needsCall ? spend : noSpend, now);
    if (limit) startWaiting(step, { cause: 'limit', limit, amount: lead.caps[limit] });
  };
}
