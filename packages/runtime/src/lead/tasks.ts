import { oneLine } from '@advisor-kit/core';
import { distance } from 'fastest-levenshtein';
import type { TaskEntry } from '../tasks/markdown.js';
import type { Task } from './state.js';
import { addEvent, type LeadStep } from './step.js';

export const activeTask = ({ tasks }: { tasks: readonly Task[] }): Task | undefined =>
  tasks.find(({ state }) => state === 'active');

export const isUnfinished = ({ state }: Task): boolean =>
  state === 'open' || state === 'active' || state === 'parked';

/** "Task 3", with the file's own number beside ours wherever the two differ. */
export const taskName = ({ id, label }: Pick<Task, 'id' | 'label'>): string =>
  label === undefined || label === `${id}` ? `Task ${id}` : `Task ${id} (${label} in the file)`;

/**
 * The task that a model means by 3, "#3", "task 3", "T002" or a title. A number that either we or
 * the file give to the task in hand means that task, unless `others` asks for the rest.
 */
export function taskNamed(
  value: unknown,
  tasks: readonly Task[],
  others = false,
): number | undefined {
  if (typeof value !== 'string' && typeof value !== 'number') return undefined;
  const name = String(value).trim().toLowerCase();
  const word =
    /^(?:task)?[ #-]{0,2}([a-z]{0,5}-?\d[\w.]{0,12}?)(?:$|[.:)]? )/.exec(name)?.[1] ?? '';
  const number = /^t?-?(\d{1,6})$/.exec(word)?.[1];
  const isTitled = ({ title }: Task) => title.toLowerCase() === name;
  const isLabelled = ({ label }: Task) => label?.toLowerCase() === word;
  const activeTask = others ? undefined : tasks.find(({ state }) => state === 'active');
  const isOwn = word === number && Number(word) === Number(activeTask?.label?.replace(/^\D+/, ''));
  if (activeTask && (isOwn || isLabelled(activeTask) || isTitled(activeTask))) return activeTask.id;
  const named = tasks.find((it) => isTitled(it) || (word !== number && isLabelled(it)));
  return named?.id ?? (number === undefined ? undefined : Number(number));
}

export function changeTask(step: LeadStep, task: Task, state: Task['state']): void {
  task.state = state;
  const { id, title, question, blocks, risks, checked, cause, unchanged } = task;
  const asked = state === 'parked' ? `: ${question}` : '';
  const data = { task: id, title, state, question, blocks, risks, checked, cause, unchanged };
  addEvent(step, `task_${state}`, `Task ${id} (${oneLine(title, 80)}) is ${state}${asked}`, data);
}

/**
 * The tasks that wait for a parked one: those that it named, those that the file says depend on it,
 * and the items nested under any of them.
 */
export function blockedIds(tasks: readonly Task[]): Set<number> {
  const parked = tasks.filter(({ state }) => state === 'parked');
  const blocked = new Set(parked.flatMap(({ id, blocks = [] }) => [id, ...blocks]));
  // A set's loop also visits what is added on the way.
  for (const id of blocked) {
    for (const task of tasks) {
      if (task.parent === id || (isUnfinished(task) && task.dependsOn?.includes(id)))
        blocked.add(task.id);
    }
  }
  return blocked;
}

/** The task that the worker has, else the first that can move. A circle is taken from its top. */
export function nextTask(tasks: readonly Task[]): Task | undefined {
  const blocked = blockedIds(tasks);
  const free = tasks.filter(({ id }) => !blocked.has(id));
  const open = new Map(free.filter(({ state }) => state === 'open').map((it) => [it.id, it]));
  const isReady = ({ dependsOn = [], parent }: Task) =>
    !dependsOn.some((id) => open.has(id)) && !open.has(parent ?? 0);
  const waiting = [...open.values()];
  return free.find(({ state }) => state === 'active') ?? waiting.find(isReady) ?? waiting[0];
}

/** Whether a task could move if the one in hand were parked. */
export const othersCanMove = (tasks: readonly Task[]): boolean =>
  nextTask(tasks.map((it) => (it.state === 'active' ? { ...it, state: 'parked' } : it))) !==
  undefined;

type Named = Pick<TaskEntry, 'title' | 'under' | 'label'>;
const words = (title: string) => title.toLowerCase().replace(/\s+/g, ' ');
/** An edit may renumber every task below it. */
const unnumbered = ({ title, label }: Named) => words(label ? title.replace(label, '') : title);

/** From the surest likeness to the weakest: "Write tests" may stand under many headings. */
const keys = [
  ({ title, under }: Named) => words([...under, title].join('\n')),
  (named: Named) => words([...named.under, unnumbered(named)].join('\n')),
  ({ title }: Named) => words(title),
  unnumbered,
];

/** A finished task that is reworded may be new work, so only an unfinished one keeps its number. */
function isReworded(entry: TaskEntry, task: Task): boolean {
  if (!isUnfinished(task)) return false;
  if (/^\D/.test(entry.label ?? '') && entry.label === task.label) return true;
  const [now, before] = [unnumbered(entry).slice(0, 200), unnumbered(task).slice(0, 200)];
  const digits = (text: string) => text.replace(/\D/g, '');
  return digits(now) === digits(before) && distance(now, before) <= before.length / 5;
}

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
  for (const isLike of [isRemarked, isReworded]) {
    for (const entry of unmatched())
      take(
        entry,
        [...left].find((task) => isLike(entry, task)),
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
    const { title, under, details, label, ticked } = entry;
    const parent = entry.parent === undefined ? undefined : listed[entry.parent]?.id;
    const fresh = { title, under, details, label, parent };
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
  for (const [at, task] of listed.entries()) {
    const ids = entries[at]?.dependsOn?.flatMap((index) => listed[index]?.id ?? []);
    task.dependsOn = ids?.length ? ids : undefined;
  }
  for (const task of gone.filter(isUnfinished)) changeTask(step, task, 'removed');
  lead.tasks = [...listed, ...gone];
  if (added.length === 0) return;
  const tasks = added.map(({ id, title, state }) => ({ task: id, title, state }));
  addEvent(step, 'tasks_added', `Read ${added.length} new from the task file.`, { tasks });
}
