import { type RiskFinder } from './hand-out.js';
import type { Hold } from './state.js';
import { type LeadStep } from './step.js';
export type Caller = 'user' | 'agent';
export declare function pause(step: LeadStep, by: Caller, why: string): void;
export declare const hasOutstanding: ({ lead, desk: { message } }: LeadStep) => boolean;
export declare function resume(step: LeadStep, by: Caller, allow: readonly string[], find: RiskFinder): void;
export declare function wake(step: LeadStep, find: RiskFinder): void;
export declare function answer(step: LeadStep, by: Caller, { text, task: id }: {
    text: string;
    task?: number;
}, find: RiskFinder): void;
export declare function driverHold(step: LeadStep, why: Pick<Hold, 'cause' | 'reason'>): void;
export declare function driverRelease(step: LeadStep, cause: string | undefined): void;
