import type { PlannedTask } from './task.js';
type Node = Pick<PlannedTask, 'id' | 'needs' | 'files'>;
export declare function indexById<T extends Node>(tasks: readonly T[]): Map<string, T>;
export declare function inDependencyOrder<T extends Node>(tasks: readonly T[]): T[];
export declare function orderWaves<T extends Node>(tasks: readonly T[]): T[][];
export {};
