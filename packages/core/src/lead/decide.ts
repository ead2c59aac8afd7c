import { labelled } from '../advisor/index.js';
import { fenced, oneLine, plural } from '../text.js';
import type { Turn } from '../turn/index.js';
import { handOut, holdForParked, park, type RiskFinder, riskIn } from './hand-out.js';
import { acceptedTexts } from './offers.js';
import { leadRules } from './rules.js';
import type { Lead, Task, Verdict } from './state.js';
import { end, enqueue, hold, type LeadStep, note, remember, tell } from './step.js';
import { changeTask, isUnfinished, taskName } from './tasks.js';
import { bareWord } from './triggers.js';

/** What came of the user's check commands. `unstable`: the tree kept changing under them. */
export type CheckOutcome =
  | { result: 'passed'; tree?: string }
  | { result: 'failed' | 'unstable'; command: string; summary: string; output: string };

export interface Facts {
  findRisks: RiskFinder;
  checkRetries: number;
  /** Present when `claimsFinished` and the lead has check commands. */
  checks?: CheckOutcome;
}

const { say, stopAfter, repeatLimit } = leadRules;
const inHand = ({ tasks }: Lead) => tasks.find(({ state }) => state === 'active');

/** Whether the verdict calls a task or the goal finished, so that the checks must run first. */
export const claimsFinished = (lead: Lead, { action }: Verdict): boolean =>
  action === 'finished' ||
  (action === 'nothing_left' &&
    lead.nothingLeft.length + 1 >= stopAfter &&
    !lead.tasks.some(isUnfinished));

function finish(step: LeadStep, summary: string, { checks }: Facts): void {
  const { testFlags } = step.lead;
  const checked = checks ? 'The checks pass.' : 'No check command was set.';
  const flags =
    testFlags.length > 0 ? ` Look at the tests: ${testFlags.slice(0, 5).join('; ')}.` : '';
  end(step, 'done', `${summary} ${checked}${flags}`);
}

function moveOn(step: LeadStep, facts: Facts, opening: string): void {
  const { lead } = step;
  if (handOut(step, facts.findRisks, opening)) return;
  const finished = lead.tasks.filter(({ state }) => state === 'finished').length;
  if (lead.tasks.some(isUnfinished)) holdForParked(step);
  else finish(step, `The list is worked through: ${plural(finished, 'task')} finished.`, facts);
}

/** Returns false when the checks have no objection. */
function sendBack(step: LeadStep, facts: Facts, task?: Task): boolean {
  const { lead } = step;
  const { checks } = facts;
  if (!checks) return false;
  if (checks.result === 'passed') {
    lead.checkedTree = checks.tree;
    return false;
  }
  lead.nothingLeft = [];
  const counter = task ?? lead;
  const failures = (counter.failedChecks ?? 0) + 1;
  counter.failedChecks = failures;
  const what = `\`${oneLine(checks.command, 200)}\` ${checks.summary}`;
  const gaveUp = `The check ${what}, after ${plural(failures, 'attempt')} by the worker.`;
  if (checks.result === 'unstable') {
    hold(step, { cause: 'check_unstable', reason: `The check ${what}.` });
  } else if (failures <= facts.checkRetries) {
    lead.reason = `The check ${what}, and the worker is asked to fix it.`;
    const subject = task && `${taskName(task)}: ${task.title}`;
    tell(step, [subject, say.checkFailed, `${what}:\n${fenced(checks.output)}`], task?.id);
  } else if (task) moveOn(step, facts, park(step, task, { question: gaveUp }));
  else hold(step, { cause: 'check_failed', reason: gaveUp });
  return true;
}

function onListVerdict(step: LeadStep, verdict: Verdict, facts: Facts): void {
  const { lead } = step;
  const task = lead.tasks.find(({ id }) => id === verdict.task);
  lead.nothingLeft = [];
  if (task && verdict.action === 'park') {
    const question = oneLine(verdict.text ?? verdict.reason, leadRules.limits.reason);
    moveOn(step, facts, park(step, task, { question, blocks: verdict.blocks }));
  } else if (!sendBack(step, facts, task)) {
    Object.assign(lead, { stalledTurns: 0, said: [] });
    if (task) changeTask(step, Object.assign(task, { checked: !!facts.checks }), 'finished');
    moveOn(
      step,
      facts,
      `${task ? taskName(task) : 'The task'} is finished${facts.checks ? ' and checked' : ''}.`,
    );
  }
}

function onNothingToSend(step: LeadStep, verdict: Verdict, turn: Turn, facts: Facts): void {
  const { lead } = step;
  // The list says what remains, whatever the worker or the advisor believes.
  if (handOut(step, facts.findRisks)) lead.nothingLeft = [];
  else if (lead.tasks.some(isUnfinished)) holdForParked(step);
  else {
    const answers = [...lead.nothingLeft, oneLine(turn.reply, 300)];
    lead.nothingLeft = verdict.action === 'nothing_left' ? answers : [];
    const quotes = answers.map((answer) => `"${answer}"`).join(', then ');
    if (lead.nothingLeft.length < stopAfter) enqueue(step, { text: leadRules.probe, bare: true });
    else if (!sendBack(step, facts))
      finish(step, `Nothing is left. The worker said ${quotes}.`, facts);
  }
}

function onWork(step: LeadStep, verdict: Verdict, turn: Turn, facts: Facts): void {
  const { lead } = step;
  const { action, text = '' } = verdict;
  const risk = riskIn(step, acceptedTexts(verdict, turn), facts.findRisks);
  if (risk) {
    const task = inHand(lead);
    if (task) moveOn(step, facts, park(step, task, { question: risk.reason, risks: risk.risks }));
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
  } else {
    const gist = oneLine(text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, ' '), 300);
    lead.said = [...lead.said, gist].slice(-leadRules.limits.rememberedDecisions);
    if (lead.said.filter((it) => it === gist).length < repeatLimit) {
      enqueue(step, { text: labelled(text) });
    } else {
      const reason = `The advisor repeats itself: it said "${oneLine(text, 160)}" ${repeatLimit} times, and no file changed.`;
      hold(step, { cause: 'repeating', reason });
    }
  }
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
  note(step, 'decision', `${verdict.action}: ${verdict.reason}`, {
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
      hold(step, { cause: 'advisor', reason: verdict.reason });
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
