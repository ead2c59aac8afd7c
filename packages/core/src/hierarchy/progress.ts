import { badInput } from '../errors.js';
import { oneLine } from '../text.js';
import { createClaims } from './file-claims.js';
import { noRounds } from './outcome.js';
import { hierarchyRules } from './rules.js';
import type { PlannedTask, Task } from './task.js';
import { classify } from './tiers.js';
import { inDependencyOrder, indexById, orderWaves } from './waves.js';

const newTask = (planned: PlannedTask): Task => ({
  ...planned,
  state: 'waiting',
  tier: classify(planned),
  attempt: 0,
  rounds: noRounds,
  answers: 0,
  consults: 0,
  briefing: [],
  note: '',
  concerns: [],
});

const identityOf = ({ title, needs, files }: PlannedTask) =>
  JSON.stringify([title, needs.toSorted(), files.toSorted()]);

/** An executor is kept to its files, so a task that turns out to need more can be given them. */
function widen(task: Task, { files }: PlannedTask, all: readonly Task[]): Task {
  const added = createClaims();
  added.add(
    files.filter((file) => !task.files.includes(file)),
    0,
  );
  const holder = all.find(
    (it) => it !== task && it.state === 'running' && added.clashes(it.files).size > 0,
  );
  if (!holder || task.state !== 'running') return { ...task, files };
  throw badInput(
    'plan_conflict',
    `Task "${task.id}" cannot be given a file that "${holder.id}" is working on.`,
    `Add the file once "${holder.id}" has reported.`,
  );
}

function revise(task: Task, planned: PlannedTask | undefined, all: readonly Task[]): Task {
  if (!planned) return task;
  if (task.attempt === 0) return newTask(planned);
  if (identityOf(task) === identityOf(planned)) return task;
  const files = task.files.filter((file) => planned.files.includes(file));
  if (task.state !== 'done' && identityOf(task) === identityOf({ ...planned, files })) {
    return widen(task, planned, all);
  }
  // Otherwise new work under an old id would count as done.
  throw badInput(
    'plan_conflict',
    `Task "${task.id}" has already started, as "${oneLine(task.title, 200)}", so it cannot change, except to gain files before it is done.`,
    'To go on with this plan, run `advisor plan status`. For different work, use a new plan id.',
  );
}

/** Adds new tasks and revises those not yet started. No task is dropped or changes its place. */
export function mergeTasks(stored: readonly Task[], planned: readonly PlannedTask[]): Task[] {
  const given = indexById(planned);
  const known = indexById(stored);
  const tasks = [
    ...stored.map((task) => revise(task, given.get(task.id), stored)),
    ...planned.filter(({ id }) => !known.has(id)).map(newTask),
  ];
  if (tasks.length > hierarchyRules.limits.tasks) {
    throw badInput(
      'plan_too_large',
      `The plan would have ${tasks.length} tasks; the limit is ${hierarchyRules.limits.tasks}.`,
      'Split it into several plans.',
    );
  }
  inDependencyOrder(tasks);
  return tasks;
}

/** For each task that cannot move, the escalated task that it waits behind. */
export function parkedBehind(tasks: readonly Task[]): Map<string, string> {
  const causes = new Map<string, string>();
  const parked = new Map<string, string>();
  for (const { id, state, needs } of inDependencyOrder(tasks)) {
    const cause = needs.map((need) => causes.get(need)).find((found) => found !== undefined);
    if (state === 'escalated') causes.set(id, id);
    if (state !== 'waiting' || cause === undefined) continue;
    causes.set(id, cause);
    parked.set(id, cause);
  }
  return parked;
}

/** Starts what may start now. `started` names each attempt once, however reports interleave. */
export function advance(
  tasks: readonly Task[],
  atOnce = Number.POSITIVE_INFINITY,
): { tasks: Task[]; started: string[] } {
  const parked = parkedBehind(tasks);
  const isReady = ({ id, state }: Task) => state === 'waiting' && !parked.has(id);
  const isRunning = ({ state }: Task) => state === 'running';
  const wave = orderWaves(tasks).find((its) => its.some((it) => isReady(it) || isRunning(it)));

  // An answer or a revised plan can reopen an early wave while a later one is running.
  const inUse = createClaims();
  for (const { files } of tasks.filter(isRunning)) inUse.add(files, 0);
  const free = wave?.filter((it) => isReady(it) && inUse.clashes(it.files).size === 0);
  const starting = new Set(free?.slice(0, Math.max(0, atOnce - tasks.filter(isRunning).length)));
  return {
    tasks: tasks.map((task) =>
      starting.has(task) ? { ...task, state: 'running', attempt: task.attempt + 1 } : task,
    ),
    started: [...starting].map(({ id }) => id),
  };
}
