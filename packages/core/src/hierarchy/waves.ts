import { badInput } from '../errors.js';
import { oneLine } from '../text.js';
import { createClaims } from './file-claims.js';
import type { PlannedTask } from './task.js';

type Node = Pick<PlannedTask, 'id' | 'needs' | 'files'>;

export function indexById<T extends Node>(tasks: readonly T[]): Map<string, T> {
  const byId = new Map<string, T>();
  for (const task of tasks) {
    if (byId.has(task.id)) {
      throw badInput(
        'duplicate_task',
        `Two tasks have the id "${task.id}".`,
        'Give each task its own id.',
      );
    }
    byId.set(task.id, task);
  }
  return byId;
}

/** The plan's own order, except that each task comes after all that it needs. */
export function inDependencyOrder<T extends Node>(tasks: readonly T[]): T[] {
  const byId = indexById(tasks);
  const ordered = new Set<T>();
  const trail = new Set<string>();

  function visit(task: T): void {
    if (ordered.has(task)) return;
    if (trail.has(task.id)) {
      const cycle = [...[...trail].slice([...trail].indexOf(task.id)), task.id];
      throw badInput(
        'dependency_cycle',
        `These tasks form a cycle: ${oneLine(cycle.join(' needs '), 1000)}.`,
        'Remove one of those needs, or merge the tasks.',
      );
    }
    trail.add(task.id);
    for (const id of task.needs) {
      const needed = byId.get(id);
      if (!needed) {
        throw badInput(
          'unknown_dependency',
          `Task "${task.id}" needs "${id}", which is not in the plan.`,
          `Add that task, or name one of: ${oneLine([...byId.keys()].join(', '), 300)}`,
        );
      }
      visit(needed);
    }
    trail.delete(task.id);
    ordered.add(task);
  }

  for (const task of tasks) visit(task);
  return [...ordered];
}

/** Each task takes the first wave that follows all that it needs and has none of its files. */
export function orderWaves<T extends Node>(tasks: readonly T[]): T[][] {
  const waveOf = new Map<string, number>();
  const claims = createClaims();
  for (const { id, needs, files } of inDependencyOrder(tasks)) {
    const taken = claims.clashes(files);
    let wave = Math.max(-1, ...needs.map((need) => waveOf.get(need) ?? -1)) + 1;
    while (taken.has(wave)) wave++;
    claims.add(files, wave);
    waveOf.set(id, wave);
  }
  const waves = Array.from({ length: new Set(waveOf.values()).size }, (): T[] => []);
  for (const task of tasks) waves[waveOf.get(task.id) ?? 0]?.push(task);
  return waves;
}
