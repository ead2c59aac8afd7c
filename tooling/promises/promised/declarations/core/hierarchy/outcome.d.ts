import type { StatusReport } from './read-status.js';
import type { Task } from './task.js';
export declare const noRounds: Task['rounds'];
export interface Outcome extends StatusReport {
    fix?: boolean;
}
export declare function afterOutcome(task: Task, { status, detail, summary, fix }: Outcome): Task;
export interface Answer {
    text: string;
    done?: boolean;
    byAgent: boolean;
}
export declare function afterAnswer(task: Task, { text, done, byAgent }: Answer): Task;
