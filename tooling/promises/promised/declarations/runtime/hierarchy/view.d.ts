import { type Task, type Tier } from '../../core/hierarchy/index.js';
import { type Plan } from './ledger.js';
export interface Dispatch {
    task: string;
    tier: Tier;
    model: string;
    attempt: number;
    subtask: string;
    title: string;
    files: string[];
    details: string;
    briefing: string[];
}
export interface TaskView extends Pick<Task, 'id' | 'title' | 'needs' | 'files' | 'tier' | 'attempt' | 'consults'> {
    state: Task['state'] | 'parked';
    model: string;
    behind?: string;
    note: string;
    concerns: string[];
}
export interface PlanView {
    plan: string;
    state: 'running' | 'needs_user' | 'done';
    tiers: Plan['tiers'];
    waves: string[][];
    dispatch: Dispatch[];
    dispatchIs: 'new' | 'outstanding';
    escalated: string[];
    tasks: TaskView[];
    filesChanged: string[] | null;
    notices: string[];
}
export declare function viewOf(plan: Plan, { started, notices }?: {
    started?: string[];
    notices?: string[];
}): PlanView;
