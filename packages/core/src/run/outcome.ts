import type { Task } from '../lead/state.js';
import { blockedIds } from '../lead/tasks.js';

export type TaskState = 'done' | 'unchanged' | 'parked' | 'open';

function stateOf({ state, commit }: Task): TaskState {
  if (state === 'finished') return commit ? 'done' : 'unchanged';
  return state === 'parked' ? 'parked' : 'open';
}

/** A run's tasks as the user is told them. Those ticked or removed in the file are not the run's. */
export function taskOutcomes(tasks: readonly Task[]) {
  const blocked = blockedIds(tasks);
  return tasks
    .filter(({ state }) => state !== 'ticked' && state !== 'removed')
    .map((task) => {
      const { id, title, commit, refs, files, checked, notes, accepted, gaps, spend } = task;
      const state = stateOf(task);
      const reasons = {
        done: task.summary,
        unchanged: task.summary,
        parked: task.question,
        open: blocked.has(id) ? 'It waits for a parked task.' : undefined,
      };
      const cause = state === 'parked' ? task.cause : undefined;
      const kept = { ref: refs?.at(-1), reason: reasons[state], cause };
      return { id, title, state, commit, ...kept, files, checked, notes, accepted, gaps, spend };
    });
}

export type TaskOutcome = ReturnType<typeof taskOutcomes>[number];
