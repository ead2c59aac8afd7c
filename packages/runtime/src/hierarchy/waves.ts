import { badInput, oneLine } from '@advisor-kit/core';
import type { Round, Tier } from '@advisor-kit/core/schemas/hierarchy';

/** A task as the master wrote it. */
export interface PlannedTask {
  id: string;
  title: string;
  needs: string[];
  files: string[];
  mechanical: boolean;
  details: string;
}

/** A task in the ledger. */
export interface Task extends PlannedTask {
  state: 'waiting' | 'running' | 'done' | 'escalated';
  tier: Tier;
  /** How many executors it has been given to. */
  attempt: number;
  /** Rounds used since the user last answered. */
  rounds: Record<Round, number>;
  /** Answers that an agent passed on. */
  answers: number;
  consults: number;
  /** Each reason why it was sent out again, since a later one does not cancel an earlier. */
  briefing: string[];
  /** What was done, or why the user is needed. */
  note: string;
  concerns: string[];
}

/**
 * The folders down to a file, spelled one way. Case is ignored, as on macOS and Windows, and a
 * pattern stands for its whole folder: a false clash only costs some parallelism.
 */
function partsOf(file: string): string[] {
  const path = file
    .normalize()
    .toLowerCase()
    .replace(/ \([\w ]{1,20}\)$|:\d{1,9}(?:[-:]\d{1,9})?$/, '');
  const parts: string[] = [];
  for (const part of path.split(/[/\\]/)) {
    if (/[*?{]/.test(part)) break;
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop();
    else if (part !== '' && part !== '.') parts.push(part);
  }
  return parts;
}

/** Whether `path` is one of these files, or lies in one of these folders. */
export function covers(files: readonly string[], path: string): boolean {
  const parts = path.normalize().toLowerCase().split(/[/\\]/);
  return files.some((file) => partsOf(file).every((part, at) => part === parts[at]));
}

interface Folder {
  /** The groups that claim this very path, and those that claim it or anything below it. */
  here: Set<number>;
  within: Set<number>;
  children: Map<string, Folder>;
}

const newFolder = (): Folder => ({ here: new Set(), within: new Set(), children: new Map() });

/** Which numbered groups of tasks touch which files. */
export function createClaims() {
  const root = newFolder();

  function* walk(parts: string[]): Generator<Folder> {
    let folder = root;
    yield folder;
    for (const part of parts) {
      const child = folder.children.get(part) ?? newFolder();
      folder.children.set(part, child);
      folder = child;
      yield folder;
    }
  }

  return {
    add(files: readonly string[], group: number): void {
      for (const parts of files.map(partsOf)) {
        const folders = [...walk(parts)];
        for (const folder of folders) folder.within.add(group);
        folders.at(-1)?.here.add(group);
      }
    },
    /** The groups that touch one of these files, a folder above it, or a file below it. */
    clashes(files: readonly string[]): Set<number> {
      const groups = new Set<number>();
      for (const parts of files.map(partsOf)) {
        const folders = [...walk(parts)];
        for (const set of [...folders.map(({ here }) => here), folders.at(-1)?.within ?? []]) {
          for (const group of set) groups.add(group);
        }
      }
      return groups;
    },
  };
}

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
