// Where a run's tasks stand: which can start, which wait, and which the branch says are done.
import {
  blockedTasks,
  readyTasks,
  type TaskNode,
  type TaskStatus,
} from '@advisor-kit/core/task-graph';
import { type LoggedCommit, trailerNames } from './commits.js';
import { currentAttempt, type Note, type StoredRun, stateOf, type Task } from './state.js';

/** A carried task's work is given to those that follow, so they need not wait for its commit. */
const graphStatuses: Record<ReturnType<typeof stateOf>, TaskStatus> = {
  open: 'open',
  active: 'active',
  parked: 'parked',
  done: 'done',
  unchanged: 'done',
  ticked: 'done',
  carried: 'done',
  dropped: 'dropped',
  removed: 'dropped',
};

export const isUnfinished = (task: Task): boolean =>
  ['open', 'active', 'parked', 'carried'].includes(stateOf(task));

/** Why the task is parked, if it is. */
export const setbackOf = (task: Task) =>
  task.status.kind === 'parked' && stateOf(task) === 'parked' ? task.status.setback : undefined;

/** A task needs what its source says, and any parked one that the advisor says it depends on. */
function graphOf(tasks: readonly Task[]): TaskNode<number>[] {
  const blockers = tasks.flatMap((task) => {
    const setback = setbackOf(task);
    return setback?.cause === 'stated' && setback.blocks ? { ...setback, id: task.id } : [];
  });
  return tasks.map((task) => ({
    id: task.id,
    stage: task.stage,
    status: graphStatuses[stateOf(task)],
    needs: [
      ...task.needs,
      ...blockers.filter(({ blocks }) => blocks?.includes(task.id)).map(({ id }) => id),
    ],
  }));
}

/** The open tasks that wait for a parked one. */
export const blockedIds = (tasks: readonly Task[]): Set<number> =>
  new Set(blockedTasks(graphOf(tasks)).keys());

/** A task may name a folder, and a disk may ignore letter case. */
function overlap(a: string, b: string): boolean {
  const [one = '', other = ''] = [a, b].map((it) => it.toLowerCase().replace(/^\.\/|\/$/g, ''));
  return `${one}/`.startsWith(`${other}/`) || `${other}/`.startsWith(`${one}/`);
}

/** The first task that can start, and names no file that a task in hand names. */
export function nextTask(tasks: readonly Task[], mustWait = (_: Task) => false): Task | undefined {
  const ready = new Set(readyTasks(graphOf(tasks)));
  const busy = tasks.flatMap(({ status, files }) => (status.kind === 'active' ? files : []));
  const isApart = ({ files }: Task) => !files.some((it) => busy.some((own) => overlap(it, own)));
  return tasks.find((task) => ready.has(task.id) && isApart(task) && !mustWait(task));
}

export const hasUncheckedCommit = (tasks: readonly Task[]): boolean =>
  tasks.some(({ status: it }) => it.kind === 'done' && !it.checked && !it.earlier);

export const carriedTasks = (tasks: readonly Task[]): Task[] =>
  tasks.filter(({ status }) => status.kind === 'carried');

/**
 * A task is done while a commit with its trailer is on the branch. Returns the tasks of which
 * `commits`, those of the branch since its base, say something else than their record.
 */
export function differencesOnBranch({ run, tasks }: StoredRun, commits: readonly LoggedCommit[]) {
  const named = new Map(
    commits.flatMap((it) =>
      (it.trailers[trailerNames.task] ?? []).map((name) => [name, it.commit]),
    ),
  );
  return tasks.flatMap((task): { task: Task; status: Task['status'] }[] => {
    const { status } = task;
    const commit = named.get(`${run.id}/${task.id}`);
    if (status.kind === 'done' ? status.earlier || commit === status.commit : !commit) return [];
    // The checks say nothing of a commit that the user made or rewrote. One that a kill kept the
    // run from recording has passed them.
    const next = currentAttempt(task)?.next;
    const isOwn = status.kind === 'carried' || next?.kind === 'land';
    const ranOwnCheck = task.check !== undefined && !(next?.kind === 'land' && next.alone);
    const checked = isOwn && (run.checks.length > 0 || ranOwnCheck);
    return [{ task, status: commit ? { kind: 'done', commit, checked } : { kind: 'open' } }];
  });
}

/** A blocker or a concern that its work was finished with. */
export const standsOpen = ({ severity, fate = 'open' }: Note & { fate?: string }) =>
  fate === 'open' && severity !== 'nit';

/** The blockers and concerns that stand against finished work. */
export function openNotes({ run, tasks }: StoredRun): Note[] {
  const finished = tasks.filter(({ status: { kind } }) => kind === 'done' || kind === 'unchanged');
  const notes = finished.flatMap(({ attempts }) => attempts.at(-1)?.notes ?? []);
  return [...notes, ...(run.branchReview?.open ?? [])].filter(standsOpen);
}

/** Whether the run ends with exit code 3. */
export const needsUser = (stored: StoredRun): boolean =>
  stored.run.status.kind !== 'done' ||
  stored.tasks.some(isUnfinished) ||
  openNotes(stored).length > 0;
