// What stands between "finished" and done: the checks, the advisor's notes and weakened tests.
import { labelled } from '../advisor/index.js';
import { fenced, oneLine, plural } from '../text.js';
import { describeFlags, type TestFlag, unaccepted } from '../weakened-tests/index.js';
import { moveOn, type RiskFinder } from './hand-out.js';
import { leadRules } from './rules.js';
import { failureMark, gistOf, giveUp, holdIfInherited, type Setback } from './setbacks.js';
import type { Task, Verdict } from './state.js';
import { enqueue, hold, type LeadStep, note, tell } from './step.js';
import type { CheckOutcome } from './task-record.js';
import { changeTask, inHand, taskName } from './tasks.js';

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
  const task = inHand(lead);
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
  note(step, 'task_notes', text, { task: task.id, fate, notes: added });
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
    note(step, 'task_returned', step.lead.reason, { task: task.id, round: task.rounds, flags });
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
