import { fenced, keepEnds, oneLine, plural } from '@advisor-kit/core';
import { labelled } from '@advisor-kit/core/advisor';
import { leadRules } from '@advisor-kit/core/rules/lead';
import type { Turn } from '@advisor-kit/core/turn';
import { describeFlags, type TestFlag, unaccepted } from '../workspace/weakened-tests.js';
import { moveOn, park, type RiskFinder } from './hand-out.js';
import type { CheckOutcome, Task, Verdict } from './state.js';
import {
  addEvent,
  dropPending,
  enqueue,
  hold,
  type LeadStep,
  resumeCommand,
  tell,
} from './step.js';
import { activeTask, changeTask, taskName } from './tasks.js';

// What becomes of a task that does not get done: a stronger model, parking, or one hold for all.

export interface Setback {
  cause: NonNullable<Task['cause']>;
  reason: string;
  /** From `failureMark`, where two tasks can fail in the same way. */
  mark?: string;
}

const { sameFailure, run: rules } = leadRules;
const saysFailure = new RegExp(sameFailure.lines, 'i');

/** What stays of a failure from one time to the next: no counts, times, ids or passing tests. */
export function failureMark(what: string, output = ''): string {
  const lines = output.split('\n').map((line) => oneLine(line, 300));
  const telling = lines.filter((line) => saysFailure.test(line));
  const steady = (telling.length > 0 ? telling : lines).map((line) =>
    line.replace(/\b(?:0x)?[\da-f-]{8,}\b|\b\d+(?:\.\d+)?(?:ms|s|m)?\b/gi, '#'),
  );
  return keepEnds([what, ...new Set(steady.sort())].join('\n'), sameFailure.markLength);
}

/** The first line that says what failed, for a reason that is read without the output. */
export function gistOf(output: string): string {
  const lines = output.split('\n').filter((line) => line.trim());
  const line = lines.find((it) => saysFailure.test(it)) ?? lines.at(-1);
  return line ? ` It says: "${oneLine(line, 160)}"` : '';
}

export function holdForSameFailure(step: LeadStep, ids: readonly number[], what: string): void {
  const retry = `${resumeCommand(step.lead)} --retry`;
  const reason = `Tasks ${ids.join(', ')} failed in the same way, so the cause is likely one. ${what} Put that right, then: ${retry}`;
  hold(step, { cause: 'same_failure', reason });
}

function tryStrongerModel(step: LeadStep, task: Task, reason: string): boolean {
  const place = (task.model ?? 0) + 1;
  const model = step.lead.run?.models[place];
  if (!model) return false;
  Object.assign(task, { model: place, failedChecks: 0, rounds: 0 });
  Object.assign(step.lead, { stalledTurns: 0, said: [] });
  changeTask(step, task, 'open');
  const text = `${taskName(task)} gets a fresh try on ${model}. ${reason}`;
  addEvent(step, 'task_escalated', text, { task: task.id, model, reason });
  return true;
}

/** Ends this try at the task. Returns what the worker is told of it. */
export function giveUp(step: LeadStep, task: Task, { cause, reason, mark }: Setback) {
  const { lead } = step;
  dropPending(step, 'Its task was given up.');
  task.lastTry = reason;
  if (tryStrongerModel(step, task, reason)) return undefined;
  const opening = park(step, task, { question: reason, cause, failure: mark });
  const before = mark !== undefined && lead.failing?.mark === mark ? lead.failing.tasks : [];
  const tasks = [...new Set([...before, task.id])];
  if (mark !== undefined) lead.failing = { mark, tasks };
  if (lead.run && tasks.length >= sameFailure.tasksInRun) holdForSameFailure(step, tasks, reason);
  return opening;
}

/**
 * Outside a run, a parked task's work stays in the tree. When its failure shows again in the next
 * task, that task is not to blame, and goes back to the list.
 */
export function holdIfInherited(step: LeadStep, task: Task, mark: string, what: string): boolean {
  const { failing, run } = step.lead;
  if (run || failing?.mark !== mark || failing.tasks.includes(task.id)) return false;
  changeTask(step, task, 'open');
  holdForSameFailure(step, [...failing.tasks, task.id], what);
  return true;
}

/** A run's turn that ended in an error. False when waiting may cure it. */
export function onWorkerError(step: LeadStep, { failure = 'crashed', reply }: Turn): boolean {
  const { lead } = step;
  const task = activeTask(lead);
  const work = lead.run?.work;
  if (!task || !work || leadRules.passingFailures.includes(failure)) return false;
  const said = oneLine(reply, 400);
  const reason = `The worker's turn ended in an error: ${said}`;
  work.errors += 1;
  if (rules.userFailures.includes(failure)) {
    const remedy = `Put that right, then: ${resumeCommand(lead)}`;
    hold(step, { cause: 'worker_error', reason: `The worker cannot start (${said}). ${remedy}` });
  } else if (work.errors > rules.errorRetries) {
    giveUp(step, task, { cause: 'worker', reason, mark: failureMark(failure, said) });
  } else {
    if (failure === 'session_lost') Object.assign(work, { session: undefined, totals: undefined });
    const sentence = reason.replace(/[^.!?]$/, '$&.');
    addEvent(step, 'worker_retried', `${sentence} It is started again.`, {
      task: task.id,
      failure,
    });
  }
  return true;
}

/** In a run, a task that goes round in circles is given up, and the night goes on. */
export function giveUpIfStalled(step: LeadStep): void {
  const { lead } = step;
  const task = activeTask(lead);
  const work = lead.run?.work;
  if (!task || !work || work.passed || lead.state !== 'leading') return;
  // A goal that is the one task has the whole run's turns.
  const hasTurns = !lead.taskFile || work.turns < rules.taskTurns;
  if (hasTurns && lead.stalledTurns < leadRules.stallTurns) return;
  const reason = `The worker did not finish it in ${work.turns} turns. The advisor last said: ${lead.reason}`;
  giveUp(step, task, { cause: 'stalled', reason });
}

// What stands between "finished" and done: the checks, the advisor's notes and weakened tests.

export interface Facts {
  findRisks: RiskFinder;
  checkRetries: number;
  /** Present when `claimsFinished` and the lead has check commands. */
  checks?: CheckOutcome;
  /** Of the task in hand, where that is known: whether any file changed for it. */
  changed?: boolean;
  /** The tests that a run's task has weakened. */
  weakened?: TestFlag[];
}

export type FailedCheck = Exclude<CheckOutcome, { result: 'passed' }>;
type Notes = NonNullable<Verdict['notes']>;

const { say, reviewRounds, limits } = leadRules;

export const checkLine = ({ command, summary }: FailedCheck): string =>
  `\`${oneLine(command, 200)}\` ${summary}`;
export const checkReport = (check: FailedCheck): string =>
  `${checkLine(check)}:\n${fenced(check.output)}`;

export function setAside(step: LeadStep, facts: Facts, task: Task, setback: Setback): void {
  const opening = giveUp(step, task, setback);
  if (step.lead.state === 'leading') moveOn(step, facts.findRisks, opening);
}

/** Asks the worker to fix it. In a run, only a hand-out names its task to the outbox. */
export function sendFailure(step: LeadStep, check: FailedCheck, task?: Task): void {
  step.lead.reason = `The check ${checkLine(check)}, and the worker is asked to fix it.`;
  const subject = task && `${taskName(task)}: ${task.title}`;
  tell(step, [subject, say.checkFailed, checkReport(check)], step.lead.run ? undefined : task?.id);
}

/** Counts a failure. False when that ends the try, so that the worker is not asked again. */
function countFailure(step: LeadStep, facts: Facts, check: FailedCheck, task?: Task): boolean {
  const { lead } = step;
  lead.nothingLeft = [];
  const what = `The check ${checkLine(check)}`;
  const mark = failureMark(checkLine(check), check.output);
  if (task && holdIfInherited(step, task, mark, `${what}.`)) return false;
  const counter = task ?? lead;
  const failures = (counter.failedChecks ?? 0) + 1;
  counter.failedChecks = failures;
  const reason = `${what}, after ${plural(failures, 'attempt')} by the worker.${lead.run ? gistOf(check.output) : ''}`;
  if (check.result === 'unstable') hold(step, { cause: 'check_unstable', reason: `${what}.` });
  else if (failures <= facts.checkRetries) return true;
  else if (task) setAside(step, facts, task, { cause: 'checks', reason, mark });
  else hold(step, { cause: 'check_failed', reason });
  return false;
}

/** Returns false when the checks have no objection. */
export function sendBack(step: LeadStep, facts: Facts, task?: Task): boolean {
  const { lead } = step;
  const { checks } = facts;
  if (!checks) return false;
  if (checks.result === 'passed') {
    Object.assign(lead, { checkedTree: checks.tree, failing: lead.run && lead.failing });
    return false;
  }
  // A run counted the failure when it ran the checks, before the verdict.
  if (lead.run || countFailure(step, facts, checks, task)) sendFailure(step, checks, task);
  return true;
}

/**
 * A run's checks come before the advisor. A task's first failure goes straight back, its last one
 * ends the try, and only those between are worth a call.
 */
export function keepChecks(step: LeadStep, facts: Facts & { checks: CheckOutcome }): void {
  const { lead } = step;
  const { open } = lead;
  const { checks } = facts;
  const task = activeTask(lead);
  if (!open) return;
  open.checks = checks;
  if (checks.result === 'passed') return;
  lead.open = undefined;
  if (!task || !countFailure(step, facts, checks, task)) return;
  if (task.failedChecks === 1) sendFailure(step, checks, task);
  else lead.open = open;
}

/** A commit that a git hook refuses, or that fails the checks after a hook has changed it. */
export function refuseCommit(step: LeadStep, facts: Facts, task: Task, check: FailedCheck): void {
  const failures = (task.failedChecks ?? 0) + 1;
  task.failedChecks = failures;
  if (failures <= facts.checkRetries) sendFailure(step, check, task);
  else {
    const reason = `It could not be committed: ${checkLine(check)}. ${oneLine(check.output, 300)}`;
    const mark = failureMark(checkLine(check), check.output);
    setAside(step, facts, task, { cause: 'commit', reason, mark });
  }
}

const placeOf = ({ file, line }: Pick<Notes[number], 'file' | 'line'>) =>
  file ? ` (${file}${line ? `:${line}` : ''})` : '';
export const noteLine = (
  it: Pick<Notes[number], 'text' | 'file' | 'line'> & { severity: string },
) => `${it.severity}${placeOf(it)}: ${oneLine(it.text, limits.reason)}`;

/** The notes that are worth a turn of the worker's. */
export const weighty = ({ notes = [] }: Verdict): Notes =>
  notes.filter(({ severity, unfounded }) => severity !== 'nit' && !unfounded);

/** Keeps what the advisor caught with the task, each thing once, under its latest fate. */
export function keepNotes(step: LeadStep, task: Task, notes: Notes, fate: 'sent' | 'open'): void {
  if (notes.length === 0) return;
  const added = notes.map(({ severity, text, file, line }) => {
    return { severity, text: oneLine(text, limits.reason), file, line, fate };
  });
  const others = (task.notes ?? []).filter(({ text }) => !added.some((it) => it.text === text));
  task.notes = [...others, ...added].slice(-limits.taskNotes);
  const text = `${taskName(task)}: ${added.map(noteLine).join(' ')}`;
  addEvent(step, 'task_notes', text, { task: task.id, fate, notes: added });
}

/** The advisor names a flag by its id. An entry that has no id stands for the file that it names. */
function acceptance(flag: TestFlag, all: readonly TestFlag[], { accepts = [] }: Verdict) {
  const namesFile = (it: { flag: string }) =>
    unaccepted(all, [it]).length === all.length && it.flag.includes(flag.path);
  const found = accepts.find((it) => unaccepted([flag], [it]).length === 0 || namesFile(it));
  return found && { flag: flag.text, reason: found.reason };
}

/** Returns false when neither a note nor a weakened test stands in the way. */
function sendForReview(step: LeadStep, facts: Facts, task: Task, verdict: Verdict): boolean {
  const notes = weighty(verdict);
  const { weakened = [] } = facts;
  const open = weakened.filter((flag) => !acceptance(flag, weakened, verdict));
  const flags = open.map(({ text }) => text);
  if (notes.length + flags.length === 0) return false;
  const rounds = task.rounds ?? 0;
  if (rounds < reviewRounds) {
    task.rounds = rounds + 1;
    keepNotes(step, task, notes, 'sent');
    const parts = [
      ...(notes.length > 0 ? [say.notes, notes.map((it) => `- ${noteLine(it)}`).join('\n')] : []),
      ...(flags.length > 0 ? [say.weakened, describeFlags(open)] : []),
    ];
    step.lead.reason = `${taskName(task)} goes back: ${notes[0] ? noteLine(notes[0]) : flags[0]}`;
    addEvent(step, 'task_returned', step.lead.reason, { task: task.id, round: task.rounds, flags });
    enqueue(step, { text: labelled(parts.join('\n\n')) });
    return true;
  }
  // A concern that outlasts its rounds is left to the user, beside work that passes its checks.
  const blocker = notes.find(({ severity }) => severity === 'blocker');
  if (!blocker && flags.length === 0) return false;
  keepNotes(step, task, notes, 'open');
  const reason = blocker
    ? `The advisor's ${noteLine(blocker)}`
    : `It weakens tests, which the advisor did not accept: ${oneLine(flags.join('; '), 400)}.`;
  setAside(step, facts, task, { cause: 'review', reason });
  return true;
}

/** The advisor has called the task finished. */
export function finishTask(step: LeadStep, facts: Facts, task: Task, verdict: Verdict): void {
  const { lead } = step;
  if (sendBack(step, facts, task) || sendForReview(step, facts, task, verdict)) return;
  keepNotes(step, task, verdict.notes?.filter(({ unfounded }) => !unfounded) ?? [], 'open');
  const accepted = facts.weakened?.flatMap((flag, _, all) => acceptance(flag, all, verdict) ?? []);
  Object.assign(lead, { stalledTurns: 0, said: [] });
  Object.assign(task, { checked: !!facts.checks, summary: verdict.reason });
  task.accepted = accepted?.length ? accepted : undefined;
  task.unchanged = facts.changed === false || undefined;
  if (lead.run?.work) lead.run.work.passed = { subject: verdict.subject };
  else {
    changeTask(step, task, 'finished');
    const opening = `${taskName(task)} is finished${facts.checks ? ' and checked' : ''}.`;
    moveOn(step, facts.findRisks, opening);
  }
}
