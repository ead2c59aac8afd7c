// Follows the user's edits to a run's task files. The run has its own copy of the list, so a file
// that goes missing, or that another branch replaces, changes nothing.
import { describeError, isAdvisorError, plural } from '@advisor-kit/core';
import { gitAnswer } from '../system/git.js';
import type { Kit } from '../system/kit.js';
import { stampOf } from '../system/poll.js';
import { loadTasks } from '../tasks/load.js';
import { matchTasks } from '../tasks/match.js';
import { type Backlog, isPath } from '../tasks/task.js';
import { isUnfinished } from './graph.js';
import { stateOf, type Task, untouched } from './state.js';
import type { RunStore } from './store.js';

export const branchOfCheckout = (kit: Kit) => gitAnswer(kit, ['symbolic-ref', '--quiet', 'HEAD']);

/** Tasks keep their numbers and their records. */
async function takeList(store: RunStore, list: Backlog): Promise<void> {
  const { stored } = store;
  const before = new Map(stored.tasks.map((it) => [it, stateOf(it)]));
  const own = stored.tasks.filter(({ addedBy }) => addedBy);
  const known = stored.tasks.filter(({ addedBy }) => !addedBy);
  const { matches, gone } = matchTasks(known, list.tasks, isUnfinished);
  let lastId = Math.max(0, ...stored.tasks.map(({ id }) => id));
  const ids = new Map(list.tasks.map((it) => [it.id, matches.get(it)?.id ?? ++lastId]));
  const listed = list.tasks.map((entry): Task => {
    const id = ids.get(entry.id) ?? entry.id;
    const fresh = { ...entry, id, needs: entry.needs.flatMap((it) => ids.get(it) ?? []) };
    const task = matches.get(entry);
    if (!task) return { ...fresh, ...untouched(id) };
    // The advisor's word on its risk was about the old text.
    const isReworded = task.title !== entry.title || task.details !== entry.details;
    if (isReworded && task.answers.length === 0) task.riskCleared = undefined;
    const unset = {
      label: undefined,
      check: undefined,
      tier: undefined,
      stage: undefined,
    };
    // An attempt holds this very object.
    return Object.assign(task, unset, fresh, { removed: undefined });
  });
  for (const task of gone) Object.assign(task, { removed: true, context: [], needs: [] });
  stored.tasks = [...listed, ...own, ...gone];
  stored.context = list.context;
  await store.saveList();

  for (const task of stored.tasks) {
    const state = stateOf(task);
    if (before.get(task) !== state && (state === 'ticked' || state === 'removed'))
      await store.tellState(task);
  }
  await tellOfNewTasks(
    store,
    listed.filter((it) => !before.has(it)),
  );
}

export async function tellOfNewTasks(store: RunStore, added: readonly Task[]): Promise<void> {
  if (added.length === 0) return;
  const tasks = added.map((it) => ({ task: it.id, title: it.title, state: stateOf(it) }));
  await store.tell(undefined, 'tasks_added', `Read ${plural(added.length, 'new task')}.`, {
    tasks,
  });
}

/** Each call takes in the files if they have changed. `isFresh`: they have only just been read. */
export function followList(kit: Kit, store: RunStore, isFresh: boolean): () => Promise<void> {
  const { run } = store.stored;
  // A pipe or a query cannot be read again.
  if (run.sources.length === 0 || !run.sources.every(isPath)) return async () => {};
  const files = () => [...new Set([...run.sources, ...store.stored.tasks.map((it) => it.source)])];
  let stamp = isFresh ? stampOf(files()) : '';
  return async () => {
    const before = stamp;
    stamp = stampOf(files());
    if (stamp === before) return;
    const keeps = 'The run keeps its list as it was.';
    const hasLeft = run.userBranch
      ? (await branchOfCheckout(kit)) !== run.userBranch
      : (await gitAnswer(kit, ['merge-base', run.base, 'HEAD'])) !== run.base;
    if (hasLeft) {
      const start = run.userBranch?.replace('refs/heads/', '') ?? run.base.slice(0, 7);
      kit.warn(`Your checkout has left ${start}. ${keeps}`);
      return;
    }
    try {
      await takeList(store, await loadTasks(kit, run.sources));
    } catch (error) {
      if (!isAdvisorError(error)) throw error;
      kit.warn(`${describeError(error)} ${keeps}`);
    }
  };
}
