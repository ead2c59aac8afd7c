import type { PlannedTask } from './task.js';
export declare function readPlan(plan: unknown): {
    tasks: PlannedTask[];
    notices: string[];
};
