// The changes of state that only a run makes, its tasks as the user sees them, and commit messages.
import { addSpend, noSpend, oneLine, plural, type Spend, type Usage } from '@advisor-kit/core';
import { leadRules } from '@advisor-kit/core/rules/lead';
import { runRules } from '@advisor-kit/core/rules/run';
import { briefing } from '../lead/hand-out.js';
import { refuseCommit } from '../lead/run-support.js';
import type { Lead, Message, Run, Task } from '../lead/state.js';
import { addEvent, isActive, type LeadStep } from '../lead/step.js';
import { activeTask, changeTask } from '../lead/tasks.js';
import type { TaskView } from '../lead/view.js';
import { noReason } from '../lead/wording.js';
import { taskName } from '../tasks/task.js';
import type { FailedCheck } from '../workspace/check-result.js';

export type RunLead = Lead & { run: Run };
export type RunStep = LeadStep & { lead: RunLead };

/** Work that a run rolls back is kept under this prefix. */
export const refPrefix = 'refs/advisor/';

/** The most file names that are kept of one task. */
export const keptFiles = 200;

export const isRun = (lead: Lead | undefined): lead is RunLead => lead?.run !== undefined;

export const taskOf = ({ tasks, run }: RunLead): Task | undefined =>
  tasks.find(({ id }) => id === run.work?.task);

/** Where the task's next try is kept, should it be rolled back. */
export function nextRef({ id }: Lead, task: Task): string {
  const tries = task.refs?.length ?? 0;
  return `${refPrefix}${id}/task-${task.id}${tries > 0 ? `-${tries + 1}` : ''}`;
}

/**
 * What the worker is started with. A follow-up is sent again until a turn has answered it, and a
 * conversation that is new gets its task first.
 */
export function beginTurn({ lead }: RunStep, message: Message) {
  const { run } = lead;
  const task = activeTask(lead);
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
  if (!turn.isFinished) return;
  work.turns += 1;
  work.errors = 0;
  work.unanswered = undefined;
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
  const { work } = lead.run;
  const shown = files.slice(0, keptFiles);
  lead.run.work = work && { ...work, tree, gaps, leftOut, files: shown, fileCount: files.length };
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
  task.files = lead.run.work?.files;
  task.fileCount = lead.run.work?.fileCount;
  // The next task starts with a clean slate, as its worker does.
  lead.openTurn = undefined;
  lead.decisions = [];
  lead.progress = { ...lead.progress, advice: [], seenTools: [], stalledTurns: 0 };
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
  if (!made) {
    task.files = [];
    task.fileCount = 0;
  }
  task.commit = made?.commit;
  task.unchanged = made ? undefined : true;
  lead.progress.failing = undefined;
  lead.run.head = made?.commit ?? lead.run.head;
  if (task.checked) lead.run.redStart = false;
  for (const { flag } of task.accepted ?? []) lead.testFlags.push(flag);
  changeTask(step, task, { kind: 'finished' });
  const { id, files, fileCount = 0, checked, spend, summary } = task;
  const facts = { task: id, checked, spend, summary };
  if (made) {
    const text = `${taskName(task)} is commit ${made.commit.slice(0, 7)}, with ${plural(fileCount, 'file')}: ${made.subject}`;
    addEvent(step, 'task_committed', text, {
      ...facts,
      commit: made.commit,
      subject: made.subject,
      files,
    });
  } else addEvent(step, 'task_unchanged', `${taskName(task)} changed nothing. ${summary}`, facts);
}

export function closeRefused(step: RunStep, retries: number, check: FailedCheck): void {
  const task = taskOf(step.lead);
  if (step.lead.run.work) step.lead.run.work.passed = undefined;
  if (task && isActive(step.lead)) refuseCommit(step, retries, task, check);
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
  addEvent(step, 'task_rolled_back', text, {
    task: task.id,
    ref,
    files: task.files,
    spend: task.spend,
  });
}

type TaskState = 'done' | 'unchanged' | 'parked' | 'open';

function stateOf({ state, commit }: TaskView): TaskState {
  if (state === 'finished') return commit ? 'done' : 'unchanged';
  return state === 'parked' ? 'parked' : 'open';
}

/** A run's tasks as the user is told them. Those ticked or removed in the file are not the run's. */
export function taskOutcomes(tasks: readonly TaskView[]) {
  return tasks
    .filter(({ state }) => state !== 'ticked' && state !== 'removed')
    .map((task) => {
      const { id, title, commit, refs, files, checked, notes, accepted, gaps, spend } = task;
      const state = stateOf(task);
      const reasons = {
        done: task.summary,
        unchanged: task.summary,
        parked: task.question,
        open: task.blocked ? 'It waits for a parked task.' : undefined,
      };
      const cause = state === 'parked' ? task.cause : undefined;
      const kept = { ref: refs?.at(-1), reason: reasons[state], cause };
      return { id, title, state, commit, ...kept, files, checked, notes, accepted, gaps, spend };
    });
}

export type TaskOutcome = ReturnType<typeof taskOutcomes>[number];

export const subjectLength = 72;
const conventional = new RegExp(runRules.commit.conventional);

const mostly = (subjects: readonly string[], pattern: RegExp) =>
  subjects.filter((subject) => pattern.test(subject)).length * 2 > subjects.length;

/** Without the list's own number, marks such as [P], emphasis or a full stop. */
function bareTitle({ title, label }: Pick<Task, 'title' | 'label'>): string {
  const line = oneLine(title).replaceAll('**', '');
  const numbered = label && line.replace(/^(?:task|step) /i, '').startsWith(label);
  const rest = numbered ? line.slice(line.indexOf(label) + label.length) : line;
  return rest.replace(/^[\s.:)-]*(?:\[\w{1,5}\] *)*/, '').replace(/\.$/, '') || line;
}

function shortened(subject: string): string {
  if (subject.length <= subjectLength) return subject;
  const space = subject.lastIndexOf(' ', subjectLength);
  return space > subjectLength / 2 ? subject.slice(0, space) : oneLine(subject, subjectLength);
}

/** The advisor's proposal or else the task's title, in the style of these earlier subjects. */
export function commitSubject(
  task: Pick<Task, 'title' | 'label'>,
  earlier: readonly string[],
  proposed?: string,
): string {
  const title = oneLine(proposed ?? '') || bareTitle(task);
  if (conventional.test(title)) return shortened(title);
  const words = earlier.map((subject) => subject.replace(conventional, ''));
  const isTyped = mostly(earlier, conventional);
  let subject = title;
  if (mostly(words, /^\p{Ll}/u))
    subject = title.replace(/^\p{Lu}(?=\p{Ll})/u, (it) => it.toLowerCase());
  else if (!proposed) subject = title.replace(/^\p{Ll}(?=\p{Ll}+ )/u, (it) => it.toUpperCase());
  const type =
    isTyped &&
    runRules.commit.types.find(({ pattern }) => new RegExp(pattern, 'i').test(title))?.type;
  return shortened(type ? `${type}: ${subject}` : subject);
}

/** Commit linters refuse long lines. */
const wrapped = (text: string) =>
  oneLine(text)
    .replace(new RegExp(`(.{1,${subjectLength}})(?: |$)`, 'g'), '$1\n')
    .trimEnd();

export function commitMessage(lead: Lead, task: Task, earlier: readonly string[]): string {
  const subject = commitSubject(task, earlier, lead.run?.work?.passed?.subject);
  const title = bareTitle(task);
  const isTold = subject.toLowerCase().endsWith(title.toLowerCase());
  const checked = lead.checks.map((check) => oneLine(check, 200)).join('; ');
  const paragraphs = [
    !isTold && oneLine(title, 600),
    task.summary !== noReason && task.summary,
    checked ? `Checked with: ${checked}` : 'No check was run.',
  ];
  const body = paragraphs.flatMap((paragraph) => (paragraph ? wrapped(paragraph) : []));
  return `${[subject, ...body, `Advisor-Task: ${lead.id}/${task.id}`].join('\n\n')}\n`;
}
