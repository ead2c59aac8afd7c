// Carries out a verdict: a message, a finished or parked task, a wait or the end.
import { oneLine } from '@advisor-kit/core';
import { labelled } from '@advisor-kit/core/advisor';
import { leadRules } from '@advisor-kit/core/rules/lead';
import type { Turn } from '@advisor-kit/core/turn';
import { taskName } from '../tasks/task.js';
import type { CheckResult } from '../workspace/check-result.js';
import { judgeWork, seriousNotes } from '../workspace/gate.js';
import { countFailure, giveUp, handOut, moveOn, park, sendFailure } from './hand-out.js';
import { namedRisk, riskOfVerdict } from './risks.js';
import type { Lead, Note, Task, Verdict } from './state.js';
import { addEvent, end, enqueue, type LeadStep, proceed, startWaiting } from './step.js';
import { activeTask, changeTask, isUnfinished } from './tasks.js';
import { describeStatus, noteLine } from './wording.js';

const { say, limits } = leadRules;

/** How often objections send one try at a task back. After that a blocking one parks it. */
const reviewRounds = 2;
const keptDecisions = 20;

/** What was found out about the work since the verdict. */
export interface Facts {
  checkRetries: number;
  /** Present when `claimsFinished` and the lead has check commands. */
  checks?: CheckResult;
  /** Of the active task, where that is known: whether any file changed for it. */
  changed?: boolean;
}

/** Whether the verdict calls a task or the goal finished, so that the checks must run first. */
export const claimsFinished = (lead: Lead, { action }: Verdict): boolean =>
  action === 'finished' ||
  (action === 'nothing_left' &&
    lead.progress.nothingLeft.length + 1 >= leadRules.stopAfter &&
    !lead.tasks.some(isUnfinished));

/** Returns false when the checks have no objection. */
function sendBack(step: LeadStep, facts: Facts, task?: Task): boolean {
  const { lead } = step;
  const { checks } = facts;
  if (checks?.result === 'passed') lead.progress.failing = undefined;
  if (!checks || checks.result === 'passed') return false;
  if (countFailure(step, facts.checkRetries, checks, task)) sendFailure(step, checks, task);
  return true;
}

/** Keeps what the advisor caught with the task, each thing once, under its latest fate. */
function keepNotes(step: LeadStep, task: Task, notes: Note[], fate: 'sent' | 'open'): void {
  if (notes.length === 0) return;
  const added = notes.map(({ severity, text, file, line }) => {
    return { severity, text: oneLine(text, limits.reason), file, line, fate };
  });
  const others = (task.notes ?? []).filter(({ text }) => !added.some((it) => it.text === text));
  task.notes = [...others, ...added].slice(-limits.taskNotes);
  const text = `${taskName(task)}: ${added.map(noteLine).join(' ')}`;
  addEvent(step, 'task_notes', text, { task: task.id, fate, notes: added });
}

function sendObjections(step: LeadStep, task: Task, notes: Note[]): void {
  const round = (task.rounds ?? 0) + 1;
  task.rounds = round;
  keepNotes(step, task, notes, 'sent');
  proceed(step, { cause: 'returned', task: task.id, note: notes[0] });
  addEvent(step, 'task_returned', describeStatus(step.lead), { task: task.id, round, flags: [] });
  const lines = notes.map((it) => `- ${noteLine(it)}`).join('\n');
  enqueue(step, { text: labelled(`${say.notes}\n\n${lines}`) });
}

function finishTask(step: LeadStep, facts: Facts, task: Task, verdict: Verdict): void {
  const { lead } = step;
  const gate = judgeWork({ ...facts, notes: verdict.notes });
  if (sendBack(step, facts, task) || gate.result === 'checks_failed') return;
  if (gate.result === 'objections' && (task.rounds ?? 0) < reviewRounds) {
    sendObjections(step, task, gate.notes);
    return;
  }
  // A concern that outlasts its rounds is left to the user, beside work that passes its checks.
  const note = seriousNotes(verdict.notes).find(({ severity }) => severity === 'blocker');
  if (note) {
    keepNotes(step, task, seriousNotes(verdict.notes), 'open');
    giveUp(step, task, { cause: 'blocker', note });
    return;
  }
  keepNotes(step, task, verdict.notes?.filter(({ unfounded }) => !unfounded) ?? [], 'open');
  lead.progress = { ...lead.progress, stalledTurns: 0, advice: [] };
  task.checked = facts.checks !== undefined;
  task.summary = verdict.reason;
  task.unchanged = facts.changed === false || undefined;
  changeTask(step, task, { kind: 'finished' });
  moveOn(step, `${taskName(task)} is finished${facts.checks ? ' and checked' : ''}.`);
}

function onListVerdict(step: LeadStep, verdict: Verdict, facts: Facts): void {
  const { lead } = step;
  const task = lead.tasks.find(({ id }) => id === verdict.task);
  lead.progress.nothingLeft = [];
  if (task && verdict.action !== 'finished') {
    keepNotes(step, task, seriousNotes(verdict.notes), 'open');
    const text = oneLine(verdict.text ?? verdict.reason, limits.reason);
    const risk = namedRisk(verdict);
    const risks = risk && !lead.allow.includes(risk) ? [risk] : undefined;
    const code = risks ? 'risk' : 'question';
    moveOn(step, park(step, task, { cause: 'stated', code, text, blocks: verdict.blocks, risks }));
  } else if (task) {
    finishTask(step, facts, task, verdict);
  } else if (!sendBack(step, facts)) moveOn(step);
}

function onNothingToSend(step: LeadStep, verdict: Verdict, turn: Turn, facts: Facts): void {
  const { lead } = step;
  // The list says what remains, whatever the worker or the advisor believes.
  if (lead.tasks.some(isUnfinished)) {
    lead.progress.nothingLeft = [];
    moveOn(step);
    return;
  }
  const said = [...lead.progress.nothingLeft, oneLine(turn.reply, 300)];
  const answers = verdict.action === 'nothing_left' ? said : [];
  lead.progress.nothingLeft = answers;
  if (answers.length < leadRules.stopAfter) enqueue(step, { text: leadRules.probe, bare: true });
  else if (!sendBack(step, facts)) {
    end(step, 'done', { cause: 'nothing_left', answers, checked: facts.checks !== undefined });
  }
}

/** The advisor's words, with its notes. */
function sendAdvice(step: LeadStep, { text = '', ...verdict }: Verdict): void {
  const { progress } = step.lead;
  const task = activeTask(step.lead);
  const gist = oneLine(text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, ' '), 300);
  progress.advice = [...progress.advice, gist].slice(-keptDecisions);
  if (progress.advice.filter((it) => it === gist).length >= leadRules.repeatLimit) {
    startWaiting(step, { cause: 'repeating', text: oneLine(text, 160) });
    return;
  }
  const notes = seriousNotes(verdict.notes);
  if (task) keepNotes(step, task, notes, 'sent');
  const lines = [text, ...notes.map((it) => `- ${noteLine(it)}`)];
  enqueue(step, { text: labelled(lines.join('\n\n')) });
}

function onMessage(step: LeadStep, verdict: Verdict, turn: Turn): void {
  const { lead } = step;
  const risk = riskOfVerdict(lead, verdict, turn);
  const task = activeTask(lead);
  if (!risk) {
    lead.progress.nothingLeft = [];
    if (verdict.action === 'trigger') enqueue(step, { text: verdict.text ?? '', bare: true });
    else if (verdict.action === 'suggestion') {
      enqueue(step, { kind: 'suggestion', text: turn.suggestion ?? '', bare: true });
    } else sendAdvice(step, verdict);
  } else if (task) moveOn(step, park(step, task, risk));
  else if (!handOut(step, say.notApproved)) {
    // Kept, so that `resume --allow` can send it without asking the advisor again.
    lead.openTurn = { turn, verdict, newTools: false };
    startWaiting(step, risk);
  }
}

/** Stores the verdict on the open turn, before the checks that it may need. */
export function keepVerdict(step: LeadStep, verdict: Verdict): void {
  const { lead } = step;
  if (!lead.openTurn) return;
  lead.openTurn.verdict = verdict;
  lead.progress.retries = 0;
  const { turn } = lead.openTurn;
  const { action, reason } = verdict;
  const text = action === 'suggestion' ? turn.suggestion : verdict.text;
  const at = step.now.toISOString();
  const decision = { at, action, reason, text: text && oneLine(text, limits.reason) };
  lead.decisions = [...lead.decisions, decision].slice(-keptDecisions);
  const data = { ...verdict, text, turn: turn.id, reply: oneLine(turn.reply, 300) };
  addEvent(step, 'decision', `${action}: ${reason}`, data);
}

export function applyVerdict(step: LeadStep, facts: Facts): void {
  const { lead } = step;
  const { turn, verdict } = lead.openTurn ?? {};
  if (!turn || !verdict) return;
  const { action, reason } = verdict;
  lead.openTurn = undefined;
  proceed(step, { cause: 'stated', text: reason });
  if (action === 'hold') {
    startWaiting(step, { cause: 'stated', code: 'advisor', text: reason });
  } else if (action === 'park' || action === 'finished') {
    onListVerdict(step, verdict, facts);
  } else if (action === 'probe' || action === 'nothing_left') {
    onNothingToSend(step, verdict, turn, facts);
  } else onMessage(step, verdict, turn);
}
