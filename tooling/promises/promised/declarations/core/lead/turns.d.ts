import type { Turn } from '../turn/index.js';
import { type LeadStep, type Step } from './step.js';
export declare function onTurnStart(step: Step, prompt: string | undefined): 'kit' | 'user';
export declare function holdAndRetry(step: LeadStep, cause: string, what: string): void;
export declare function holdForQuota(step: LeadStep, who: 'worker' | 'advisor', resetsAt?: string): void;
export declare function onTurnEnd(step: Step, turn: Turn, toolDigests: readonly string[]): void;
export declare function weighProgress(step: LeadStep, tree: string | undefined): void;
export declare function holdIfStalled(step: LeadStep): void;
