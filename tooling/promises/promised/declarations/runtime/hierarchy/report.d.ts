import type { Kit } from '../kit.js';
import { type PlanView } from './view.js';
interface TaskRequest {
    plan: string;
    task: string;
}
export declare function reportTask(kit: Kit, request: TaskRequest & {
    status: string;
    fix?: boolean;
    attempt?: number;
}): Promise<PlanView>;
export declare function answerTask(kit: Kit, request: TaskRequest & {
    answer: string;
    done?: boolean;
}): Promise<PlanView>;
export {};
