import { oneLine } from '@advisor-kit/core';
import { labelled } from '@advisor-kit/core/advisor';
import { leadRules } from '@advisor-kit/core/rules/lead';
import type { Turn } from '@advisor-kit/core/turn';
import {
  checkReport,
  type Facts,
  finishTask,
  keepNotes,
  noteLine,
  sendBack,
  setAside,
  weighty,
} from './finishing.js';
import { finish, handOut, holdForParked, moveOn, park, riskIn } from './hand-out.js';
import { acceptedTexts, declaredRisks } from './offers.js';
import type { Lead, Verdict } from './state.js';
import { addEvent, enqueue, hold, type LeadStep, remember } from './step.js';
import { activeTask, isUnfinished } from './tasks.js';
import { bareWord } from './triggers.js';

const { say, stopAfter, repeatLimit } = leadRules;

/** Whether the verdict calls a task or the goal finished, so that the checks must run first. */
export const claimsFinished = (lead: Lead, { action }: Verdict): boolean =>
  action === 'finished' ||
  (action === 'nothing_left' &&
    lead.nothingLeft.length + 1 >= stopAfter &&
    !lead.tasks.some(isUnfinished));

const actions = Object.keys(leadRules.actions);

/** Whether the advisor would have tried a suggested prompt before this verdict, had it seen one. */
export const yieldsToSuggestion = ({ action }: Verdict): boolean =>
  actions.indexOf(action) > actions.indexOf('suggestion');

function onListVerdict(step: LeadStep, verdict: Verdict, facts: Facts): void {
  const { lead } = step;
  const task =
    verdict.action === 'hold' ? activeTask(lead) : lead.tasks.find(({ id }) => id === verdict.task);
  lead.nothingLeft = [];
  if (task && verdict.action !== 'finished') {
    const question = oneLine(verdict.text ?? verdict.reason, leadRules.limits.reason);
    keepNotes(step, task, weighty(verdict), 'open');
    const risks = verdict.risk && !lead.allow.includes(verdict.risk) ? [verdict.risk] : undefined;
    moveOn(step, facts.findRisks, park(step, task, { question, blocks: verdict.blocks, risks }));
  } else if (task && (!lead.run || task.state === 'active')) finishTask(step, facts, task, verdict);
  else if (lead.run || !sendBack(step, facts)) moveOn(step, facts.findRisks);
}

function onNothingToSend(step: LeadStep, verdict: Verdict, turn: Turn, facts: Facts): void {
  const { lead } = step;
  if (lead.run) {
    if (!sendBack(step, facts, activeTask(lead))) moveOn(step, facts.findRisks);
  }
  // The list says what remains, whatever the worker or the advisor believes.
  else if (handOut(step, facts.findRisks)) lead.nothingLeft = [];
  else if (lead.tasks.some(isUnfinished)) holdForParked(step);
  else {
    const answers = [...lead.nothingLeft, oneLine(turn.reply, 300)];
    lead.nothingLeft = verdict.action === 'nothing_left' ? answers : [];
    const quotes = answers.map((answer) => `"${answer}"`).join(', then ');
    if (lead.nothingLeft.length < stopAfter) enqueue(step, { text: leadRules.probe, bare: true });
    else if (!sendBack(step, facts)) {
      finish(step, `Nothing is left. The worker said ${quotes}.`, facts.checks !== undefined);
    }
  }
}

/** The advisor's words, with its notes and with the failure that they are about. */
function sendAdvice(step: LeadStep, verdict: Verdict, facts: Facts): void {
  const { lead } = step;
  const { text = '' } = verdict;
  const task = activeTask(lead);
  const gist = oneLine(text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, ' '), 300);
  lead.said = [...lead.said, gist].slice(-leadRules.limits.rememberedDecisions);
  if (lead.said.filter((it) => it === gist).length >= repeatLimit) {
    const reason = `The advisor repeats itself: it said "${oneLine(text, 160)}" ${repeatLimit} times, and no file changed.`;
    if (lead.run && task) setAside(step, facts, task, { cause: 'stalled', reason });
    else hold(step, { cause: 'repeating', reason });
    return;
  }
  const notes = weighty(verdict);
  if (task) keepNotes(step, task, notes, 'sent');
  const { checks } = facts;
  const failure = checks && checks.result !== 'passed' ? [checkReport(checks)] : [];
  const lines = [text, ...notes.map((it) => `- ${noteLine(it)}`), ...failure];
  enqueue(step, { text: labelled(lines.join('\n\n')) });
}

function onWork(step: LeadStep, verdict: Verdict, turn: Turn, facts: Facts): void {
  const { lead } = step;
  const { action, text = '' } = verdict;
  const risk = riskIn(
    step,
    acceptedTexts(verdict, turn),
    facts.findRisks,
    declaredRisks(verdict, turn),
  );
  if (risk) {
    const task = activeTask(lead);
    const why = { question: risk.reason, risks: risk.risks };
    if (task) moveOn(step, facts.findRisks, park(step, task, why));
    else if (!handOut(step, facts.findRisks, say.notApproved)) {
      // Kept, so that `resume --allow` can send it without asking the advisor again.
      lead.open = { turn, verdict, newTools: false };
      hold(step, { cause: 'risk', ...risk });
    }
    return;
  }
  lead.nothingLeft = [];
  if (action === 'trigger') enqueue(step, { text: bareWord(text), bare: true });
  else if (action === 'suggestion') {
    enqueue(step, { kind: 'suggestion', text: turn.suggestion ?? '', bare: true });
  } else sendAdvice(step, verdict, facts);
}

/** Stores the verdict on the open turn, before the checks that it may need. */
export function keepVerdict(step: LeadStep, verdict: Verdict): void {
  const { lead } = step;
  if (!lead.open) return;
  lead.open.verdict = verdict;
  lead.retries = 0;
  const { turn } = lead.open;
  const text = verdict.action === 'suggestion' ? turn.suggestion : verdict.text;
  remember(step, { ...verdict, text });
  addEvent(step, 'decision', `${verdict.action}: ${verdict.reason}`, {
    ...verdict,
    text,
    turn: turn.id,
    reply: oneLine(turn.reply, 300),
  });
}

/** Carries out the stored verdict: a message, a hold or the end. */
export function applyVerdict(step: LeadStep, facts: Facts): void {
  const { lead } = step;
  const { turn, verdict } = lead.open ?? {};
  if (!turn || !verdict) return;
  lead.open = undefined;
  lead.reason = verdict.reason;
  switch (verdict.action) {
    case 'hold':
      // Nobody is there to answer a run, so its question waits with its task.
      if (lead.run) onListVerdict(step, verdict, facts);
      else hold(step, { cause: 'advisor', reason: verdict.reason });
      break;
    case 'finished':
    case 'park':
      onListVerdict(step, verdict, facts);
      break;
    case 'probe':
    case 'nothing_left':
      onNothingToSend(step, verdict, turn, facts);
      break;
    default:
      onWork(step, verdict, turn, facts);
  }
}
