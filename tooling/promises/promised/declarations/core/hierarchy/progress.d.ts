import type { PlannedTask, Task } from './task.js';
export declare function mergeTasks(stored: readonly Task[], planned: readonly PlannedTask[]): Task[];
export declare function parkedBehind(tasks: readonly Task[]): Map<string, string>;
export declare function advance(tasks: readonly Task[]): {
    tasks: Task[];
    started: string[];
};
