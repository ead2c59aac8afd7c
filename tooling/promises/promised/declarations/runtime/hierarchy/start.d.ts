import type { Kit } from '../kit.js';
import { type PlanView } from './view.js';
export interface StartRequest {
    plan: string;
    file?: string;
    text?: string;
    models?: string[];
}
export declare function startPlan(kit: Kit, request: StartRequest): Promise<PlanView>;
