import type { Task } from './state.js';
import { type LeadStep } from './step.js';
import type { TaskEntry } from './task-file.js';
export declare const isUnfinished: ({ state }: Task) => boolean;
export declare function changeTask(step: LeadStep, task: Task, state: Task['state']): void;
export declare function blockedIds(tasks: readonly Task[]): Set<number>;
export declare function nextTask(tasks: readonly Task[]): Task | undefined;
export declare const othersCanMove: (tasks: readonly Task[]) => boolean;
export declare function syncTasks(step: LeadStep, entries: readonly TaskEntry[]): void;
