import type { RiskMatch } from '../risks/index.js';
import type { Task } from './state.js';
import { type LeadStep } from './step.js';
export type RiskFinder = (text: string) => RiskMatch[];
export declare function riskIn({ lead }: LeadStep, texts: readonly string[], find: RiskFinder): {
    risks: string[];
    reason: string;
} | undefined;
export declare function park(step: LeadStep, task: Task, why: Pick<Task, 'question' | 'blocks' | 'risks'>): string;
export declare function handOut(step: LeadStep, find: RiskFinder, opening?: string): boolean;
export declare function holdForParked(step: LeadStep): void;
export declare function prompt(step: LeadStep, find: RiskFinder, words: string): void;
