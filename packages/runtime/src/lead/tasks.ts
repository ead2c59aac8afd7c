// A lead's tasks: their order, and how they follow edits to the task file.
import { oneLine, plural } from '@advisor-kit/core';
import { blockedTasks, readyTasks, type TaskStatus } from '@advisor-kit/core/task-graph';
import { matchTasks } from '../tasks/match.js';
import type { TaskList } from '../tasks/task-list.js';
import type { Setback, Task } from './state.js';
import { addEvent, type LeadStep } from './step.js';
import { setbackFields } from './wording.js';

export const activeTask = ({ tasks }: { tasks: readonly Task[] }): Task | undefined =>
  tasks.find(({ status }) => status.kind === 'active');

export const isUnfinished = ({ status: { kind } }: Task): boolean =>
  kind === 'open' || kind === 'active' || kind === 'parked';

/** Why the task is parked, if it is. */
export const setbackOf = ({ status }: Task): Setback | undefined =>
  status.kind === 'parked' ? status.setback : undefined;

export function changeTask(step: LeadStep, task: Task, status: Task['status']): void {
  task.status = status;
  task.skipped = status.kind === 'ticked' || status.kind === 'removed' || undefined;
  const { id, title, checked, unchanged } = task;
  const state = status.kind;
  const parked = status.kind === 'parked' ? setbackFields(status.setback) : undefined;
  const text = `Task ${id} (${oneLine(title, 80)}) is ${state}${parked ? `: ${parked.question}` : ''}`;
  addEvent(step, `task_${state}`, text, { task: id, title, state, checked, unchanged, ...parked });
}

export function graphStatus({ status: { kind } }: Task): TaskStatus {
  if (kind === 'finished' || kind === 'ticked') return 'done';
  return kind === 'removed' ? 'dropped' : kind;
}

/** A task needs what the file says, the item that it is nested under, and a parked one that blocks it. */
function graphOf(tasks: readonly Task[], withParents = true) {
  const blockers = tasks.flatMap((task) => {
    const setback = setbackOf(task);
    return setback?.cause === 'stated' && setback.blocks ? { ...setback, id: task.id } : [];
  });
  return tasks.map((task) => ({
    id: task.id,
    status: graphStatus(task),
    needs: [
      ...(task.dependsOn ?? []),
      ...(withParents && task.parent ? [task.parent] : []),
      ...blockers.filter(({ blocks }) => blocks?.includes(task.id)).map(({ id }) => id),
    ],
  }));
}

/** The open tasks that wait for a parked one. */
export const blockedIds = (tasks: readonly Task[]): Set<number> =>
  new Set(blockedTasks(graphOf(tasks)).keys());

/** The task that the worker has, else the first that can move. */
export function nextTask(tasks: readonly Task[]): Task | undefined {
  const blocked = blockedIds(tasks);
  // An item that depends on one nested under it would wait for ever, so then the nesting gives way.
  const ready = [...readyTasks(graphOf(tasks)), ...readyTasks(graphOf(tasks, false))];
  const next = ready.find((id) => !blocked.has(id));
  return activeTask({ tasks }) ?? tasks.find(({ id }) => id === next);
}

/** Whether a task could move if the active one were parked. */
export const othersCanMove = (tasks: readonly Task[]): boolean =>
  readyTasks(graphOf(tasks)).length > 0;

type TaskEntry = TaskList['tasks'][number];
/** A tick does not finish the task in hand: that takes the advisor's word and the checks. */
function statusInFile({ status }: Task, { done }: TaskEntry): Task['status'] {
  if (status.kind === 'finished' || status.kind === 'active') return status;
  if (done) return { kind: 'ticked' };
  return status.kind === 'parked' ? status : { kind: 'open' };
}

/** Brings the stored tasks in line with the file as it now stands. */
export function syncTasks(step: LeadStep, list: Pick<TaskList, 'tasks' | 'context'>): void {
  const { lead } = step;
  const entries = list.tasks;
  lead.taskContext = list.context;
  const { matches, gone } = matchTasks(lead.tasks, entries, isUnfinished);
  let lastId = Math.max(0, ...lead.tasks.map(({ id }) => id));
  const listed: Task[] = [];
  const added: Task[] = [];

  for (const entry of entries) {
    const { title, under, details, label, done } = entry;
    const { context, criteria, files, check, author } = entry;
    const parent = entry.parent === undefined ? undefined : listed[entry.parent - 1]?.id;
    const fresh = {
      title,
      under,
      details,
      label,
      parent,
      listed: { context, criteria, files, check, author },
    };
    const known = matches.get(entry);
    const task: Task = known
      ? { ...known, ...fresh }
      : { id: ++lastId, ...fresh, status: { kind: done ? 'ticked' : 'open' } };
    // The advisor's word on its risk was about the old text.
    if (!task.answers && (title !== known?.title || details !== known.details)) {
      task.riskCleared = undefined;
    }
    const status = statusInFile(task, entry);
    if (status.kind !== task.status.kind) changeTask(step, task, status);
    if (!known) added.push(task);
    listed.push(task);
  }
  for (const [at, task] of listed.entries()) {
    const ids = entries[at]?.needs.flatMap((id) => listed[id - 1]?.id ?? []);
    task.dependsOn = ids?.length ? ids : undefined;
  }
  for (const task of gone.filter(isUnfinished)) changeTask(step, task, { kind: 'removed' });
  lead.tasks = [...listed, ...gone];
  if (added.length === 0) return;
  const tasks = added.map(({ id, title, status }) => ({ task: id, title, state: status.kind }));
  addEvent(step, 'tasks_added', `Read ${plural(added.length, 'new task')} from the task file.`, {
    tasks,
  });
}
