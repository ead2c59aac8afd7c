// The steps that only a run takes: a turn of its worker begins, and a task's work is closed.
import { type Facts, type FailedCheck, refuseCommit } from '../lead/finishing.js';
import { briefing } from '../lead/hand-out.js';
import { leadRules } from '../lead/rules.js';
import type { Lead, Message, Task } from '../lead/state.js';
import { isActive, type LeadStep, note } from '../lead/step.js';
import type { Run } from '../lead/task-record.js';
import { changeTask, inHand, taskName } from '../lead/tasks.js';
import { oneLine, plural } from '../text.js';
import { addSpend, noSpend, type Spend, type Usage } from '../usage.js';
import { runRules } from './rules.js';

export type RunLead = Lead & { run: Run };
export type RunStep = LeadStep & { lead: RunLead };

/** Holds the run's id for the hooks and the MCP server of its worker. */
export const runVariable = 'ADVISOR_KIT_RUN';

export const isRun = (lead: Lead | undefined): lead is RunLead => lead?.run !== undefined;

const greenIsTheJob = new RegExp(runRules.greenIsTheJob, 'i');

export function asksForGreen({ goal, tasks }: Lead): boolean {
  const first = tasks.find(({ state }) => state === 'open')?.title ?? '';
  return [goal, first].some((text) => greenIsTheJob.test(oneLine(text, 500)));
}

export const taskOf = ({ tasks, run }: RunLead): Task | undefined =>
  tasks.find(({ id }) => id === run.work?.task);

/** Where the task's next try is kept, should it be rolled back. */
export function nextRef({ id }: Lead, task: Task): string {
  const tries = task.refs?.length ?? 0;
  return `${runRules.refPrefix}${id}/task-${task.id}${tries > 0 ? `-${tries + 1}` : ''}`;
}

/**
 * What the worker is started with. A follow-up is sent again until a turn has answered it, and a
 * conversation that is new gets its task first.
 */
export function beginTurn({ lead }: RunStep, message: Message) {
  const { run } = lead;
  const task = inHand(lead);
  if (!task) return undefined;
  run.work ??= { task: task.id, turns: 0, errors: 0, files: [], fileCount: 0 };
  const { work } = run;
  const isHandOut = message.task !== undefined;
  if (!isHandOut) work.unanswered = message.text;
  const opening = work.session ? [] : [leadRules.label, ...briefing(lead, task)];
  const parts = [...(isHandOut ? [message.text] : opening), work.unanswered];
  const { session, totals } = work;
  const model = run.models[task.model ?? 0];
  return { prompt: parts.filter(Boolean).join('\n\n'), session, totals, model };
}

export function endTurn({ lead }: RunStep, turn: { totals?: Usage; isFinished: boolean }): void {
  const { work } = lead.run;
  if (!work) return;
  work.totals = turn.totals ?? work.totals;
  if (turn.isFinished)
    Object.assign(work, { turns: work.turns + 1, errors: 0, unanswered: undefined });
}

export function keepStaged(
  { lead }: RunStep,
  {
    tree,
    files,
    gaps,
    leftOut,
  }: { tree: string; files: string[]; gaps?: string[]; leftOut?: string[] },
): void {
  Object.assign(lead.run.work ?? {}, {
    tree,
    gaps,
    leftOut,
    files: files.slice(0, runRules.limits.files),
    fileCount: files.length,
  });
}

/** Whatever the run has spent and no other task accounts for is this task's. */
function close({ lead }: RunStep, task: Task, total: Spend): void {
  const others = lead.tasks.reduce(
    (sum, it) => (it !== task && it.spend ? addSpend(sum, it.spend) : sum),
    noSpend,
  );
  task.spend = {
    calls: total.calls - others.calls,
    tokens: total.tokens - others.tokens,
    dollars: Number((total.dollars - others.dollars).toFixed(8)),
    unpricedCalls: total.unpricedCalls - others.unpricedCalls,
  };
  Object.assign(task, { files: lead.run.work?.files, fileCount: lead.run.work?.fileCount });
  // The next task starts with a clean slate, as its worker does.
  Object.assign(lead, { open: undefined, decisions: [], said: [], seenTools: [], stalledTurns: 0 });
  lead.run.work = undefined;
}

/** The task is done with this commit, or unchanged without one. */
export function closePassed(
  step: RunStep,
  total: Spend,
  made?: { commit: string; subject: string },
): void {
  const { lead } = step;
  const task = taskOf(lead);
  if (!task) return;
  close(step, task, total);
  if (!made) Object.assign(task, { files: [], fileCount: 0 });
  Object.assign(task, { commit: made?.commit, unchanged: made ? undefined : true });
  Object.assign(task, { question: undefined, cause: undefined, failure: undefined });
  lead.failing = undefined;
  lead.run.head = made?.commit ?? lead.run.head;
  if (task.checked) lead.run.redStart = false;
  for (const { flag } of task.accepted ?? []) lead.testFlags.push(flag);
  changeTask(step, task, 'finished');
  const { id, files, fileCount = 0, checked, spend, summary } = task;
  const facts = { task: id, checked, spend, summary };
  if (made) {
    const text = `${taskName(task)} is commit ${made.commit.slice(0, 7)}, with ${plural(fileCount, 'file')}: ${made.subject}`;
    note(step, 'task_committed', text, {
      ...facts,
      commit: made.commit,
      subject: made.subject,
      files,
    });
  } else note(step, 'task_unchanged', `${taskName(task)} changed nothing. ${summary}`, facts);
}

export function closeRefused(step: RunStep, facts: Facts, check: FailedCheck): void {
  const task = taskOf(step.lead);
  Object.assign(step.lead.run.work ?? {}, { passed: undefined });
  if (task && isActive(step.lead)) refuseCommit(step, facts, task, check);
}

/** The tree is back at the last good commit. Without a ref, there was no work to keep. */
export function closeRolledBack(step: RunStep, total: Spend, ref?: string): void {
  const { run } = step.lead;
  const task = taskOf(step.lead);
  if (!task) return;
  close(step, task, total);
  if (task.failedChecks && !run.redStart) run.recheck = true;
  if (!ref) return;
  task.refs = [...(task.refs ?? []), ref];
  const text = `${taskName(task)} is rolled back, and its work is kept as ${ref}.`;
  note(step, 'task_rolled_back', text, {
    task: task.id,
    ref,
    files: task.files,
    spend: task.spend,
  });
}
