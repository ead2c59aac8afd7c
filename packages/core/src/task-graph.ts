// The order of tasks, for a lead, a run and a hierarchy alike. Each function takes linear time.
import { badInput } from './errors.js';
import { oneLine } from './text.js';

type TaskId = string | number;

/** A `parked` task waits for the user. A `dropped` one no longer holds up the tasks that need it. */
export type TaskStatus = 'open' | 'active' | 'parked' | 'done' | 'dropped';

export interface TaskNode<Id extends TaskId = TaskId> {
  id: Id;
  needs: readonly Id[];
  /**
   * A plan's order, from its phases. A task waits while one of an earlier stage can still move, but
   * not for one that is parked. It is never at an earlier stage than a task that it needs.
   */
  stage?: number;
  status: TaskStatus;
}

const quoted = (id: TaskId) => `"${id}"`;

export function indexById<Task extends { id: TaskId }>(
  tasks: readonly Task[],
): Map<Task['id'], Task> {
  const byId = new Map<Task['id'], Task>();
  for (const task of tasks) {
    if (byId.has(task.id)) {
      const message = `Two tasks have the id ${quoted(task.id)}.`;
      throw badInput('duplicate_task', message, 'Give each task its own id.');
    }
    byId.set(task.id, task);
  }
  return byId;
}

/**
 * The list's own order, except that each task comes after all that it needs. Refuses a repeated id,
 * an unknown one and a cycle. `name` is how the error calls a task.
 */
export function inDependencyOrder<Task extends Omit<TaskNode, 'status'>>(
  tasks: readonly Task[],
  name: (id: Task['id']) => string = quoted,
): Task[] {
  const byId = indexById(tasks);
  const ordered = new Set<Task>();
  const path = new Set<Task['id']>();

  function visit(task: Task): void {
    if (ordered.has(task)) return;
    if (path.has(task.id)) {
      const cycle = [...[...path].slice([...path].indexOf(task.id)), task.id];
      throw badInput(
        'dependency_cycle',
        `These tasks form a cycle: ${oneLine(cycle.map(name).join(' needs '), 1000)}.`,
        'Remove one of those dependencies, or merge the tasks.',
      );
    }
    path.add(task.id);
    for (const id of task.needs) {
      const needed = byId.get(id);
      if (!needed) {
        throw badInput(
          'unknown_dependency',
          `Task ${name(task.id)} needs ${name(id)}, which is not in the list.`,
          `Add that task, or name one of: ${oneLine([...byId.keys()].map(name).join(', '), 300)}`,
        );
      }
      visit(needed);
    }
    path.delete(task.id);
    ordered.add(task);
  }

  for (const task of tasks) visit(task);
  return [...ordered];
}

/** The open tasks that wait for no other, in the list's order. */
export function readyTasks<Id extends TaskId>(tasks: readonly TaskNode<Id>[]): Id[] {
  const unfinished = new Set(
    tasks.filter(({ status }) => status !== 'done' && status !== 'dropped').map(({ id }) => id),
  );
  const blocked = blockedTasks(tasks);
  const moving = tasks.filter(
    ({ id, status }) => status === 'active' || (status === 'open' && !blocked.has(id)),
  );
  const current = Math.min(...moving.flatMap(({ stage }) => stage ?? []));
  return tasks
    .filter(({ status, needs }) => status === 'open' && !needs.some((id) => unfinished.has(id)))
    .filter(({ stage = current }) => stage <= current)
    .map(({ id }) => id);
}

/** For each open task that cannot start until the user acts, the parked task that it waits behind. */
export function blockedTasks<Id extends TaskId>(tasks: readonly TaskNode<Id>[]): Map<Id, Id> {
  const dependents = new Map(tasks.map(({ id }): [Id, Id[]] => [id, []]));
  for (const { id, needs, status } of tasks) {
    if (status === 'open') for (const need of needs) dependents.get(need)?.push(id);
  }
  const parked = tasks.filter(({ status }) => status === 'parked');
  const causes = new Map(parked.map(({ id }) => [id, id]));
  // A map's loop also visits the entries that are added on the way.
  for (const [id, cause] of causes) {
    for (const next of dependents.get(id) ?? []) if (!causes.has(next)) causes.set(next, cause);
  }
  for (const { id } of parked) causes.delete(id);
  return causes;
}

const actions: Record<'answer' | 'retry' | 'drop', { from: TaskStatus[]; to: TaskStatus }> = {
  answer: { from: ['parked'], to: 'open' },
  retry: { from: ['parked'], to: 'open' },
  drop: { from: ['open', 'parked'], to: 'dropped' },
};

type Action = keyof typeof actions;

export const allows = ({ status }: Pick<TaskNode, 'status'>, action: Action): boolean =>
  actions[action].from.includes(status);

/** What a task becomes when the user acts on it. Refuses an action that does not fit its status. */
export function statusAfter({ id, status }: Omit<TaskNode, 'needs'>, action: Action): TaskStatus {
  const { from, to } = actions[action];
  if (allows({ status }, action)) return to;
  throw badInput(
    'not_parked',
    `Task ${quoted(id)} is ${status}, so you cannot ${action} it.`,
    `Name a task that is ${from.join(' or ')}.`,
  );
}
