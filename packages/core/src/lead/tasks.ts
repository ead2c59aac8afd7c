import { oneLine } from '../text.js';
import type { Task } from './state.js';
import { type LeadStep, note } from './step.js';
import type { TaskEntry } from './task-file.js';

export const isUnfinished = ({ state }: Task): boolean =>
  state === 'open' || state === 'active' || state === 'parked';

export function changeTask(step: LeadStep, task: Task, state: Task['state']): void {
  task.state = state;
  const { id, title, question, blocks, risks, checked } = task;
  const asked = state === 'parked' ? `: ${question}` : '';
  const data = { task: id, title, state, question, blocks, risks, checked };
  note(step, `task_${state}`, `Task ${id} (${oneLine(title, 80)}) is ${state}${asked}`, data);
}

/** The tasks that wait for a parked one: those that it named, and the items nested under either. */
export function blockedIds(tasks: readonly Task[]): Set<number> {
  const parked = tasks.filter(({ state }) => state === 'parked');
  const blocked = new Set(parked.flatMap(({ id, blocks = [] }) => [id, ...blocks]));
  for (const { id, parent } of tasks) if (parent && blocked.has(parent)) blocked.add(id);
  return blocked;
}

/** The task that the worker has, else the first that can move. */
export function nextTask(tasks: readonly Task[]): Task | undefined {
  const blocked = blockedIds(tasks);
  const free = tasks.filter(({ id }) => !blocked.has(id));
  return free.find(({ state }) => state === 'active') ?? free.find(({ state }) => state === 'open');
}

/** Whether a task could move if the one in hand were parked. */
export const othersCanMove = (tasks: readonly Task[]): boolean =>
  nextTask(tasks.map((it) => (it.state === 'active' ? { ...it, state: 'parked' } : it))) !==
  undefined;

const words = (title: string) => title.toLowerCase().replace(/\s+/g, ' ');
type Named = Pick<TaskEntry, 'title' | 'under'>;

/** From the surest likeness to the weakest: "Write tests" may stand under many headings. */
const keys = [
  ({ title, under }: Named) => words([...under, title].join('\n')),
  ({ title }: Named) => words(title),
];

/** A worker or a user may add a remark behind a title, such as "(done in abc123)". */
const isRemarked = (entry: TaskEntry, task: Task) =>
  (entry.ticked || isUnfinished(task)) &&
  entry.title.startsWith(task.title) &&
  /^\W/.test(entry.title.slice(task.title.length));

function matchEntries(known: readonly Task[], entries: readonly TaskEntry[]) {
  const matches = new Map<TaskEntry, Task>();
  const left = new Set(known);
  const take = (entry: TaskEntry, task: Task | undefined) => {
    if (task && left.delete(task)) matches.set(entry, task);
  };
  const unmatched = () => entries.filter((entry) => !matches.has(entry));
  for (const key of keys) {
    const byKey = new Map<string, Task[]>();
    for (const task of left) byKey.set(key(task), [...(byKey.get(key(task)) ?? []), task]);
    for (const entry of unmatched()) take(entry, byKey.get(key(entry))?.shift());
  }
  for (const entry of unmatched()) {
    take(
      entry,
      [...left].find((task) => isRemarked(entry, task)),
    );
  }
  return { matches, gone: [...left] };
}

/** A tick does not finish the task in hand: that takes the advisor's word and the checks. */
function stateInFile({ state }: Task, { ticked }: TaskEntry): Task['state'] {
  if (state === 'finished' || state === 'active') return state;
  if (ticked) return 'ticked';
  return state === 'parked' ? 'parked' : 'open';
}

/** Brings the stored tasks in line with the file as it now stands. */
export function syncTasks(step: LeadStep, entries: readonly TaskEntry[]): void {
  const { lead } = step;
  const { matches, gone } = matchEntries(lead.tasks, entries);
  let lastId = Math.max(0, ...lead.tasks.map(({ id }) => id));
  const listed: Task[] = [];
  const added: Task[] = [];

  for (const entry of entries) {
    const { title, under, details, ticked } = entry;
    const parent = entry.parent === undefined ? undefined : listed[entry.parent]?.id;
    const fresh = { title, under, details, parent };
    let task = matches.get(entry);
    if (task) {
      Object.assign(task, fresh);
      const state = stateInFile(task, entry);
      if (state !== task.state) changeTask(step, task, state);
    } else {
      task = { id: ++lastId, ...fresh, state: ticked ? 'ticked' : 'open' };
      added.push(task);
    }
    listed.push(task);
  }
  for (const task of gone.filter(isUnfinished)) changeTask(step, task, 'removed');
  lead.tasks = [...listed, ...gone];
  if (added.length === 0) return;
  const tasks = added.map(({ id, title, state }) => ({ task: id, title, state }));
  note(step, 'tasks_added', `Read ${added.length} new from the task file.`, { tasks });
}
