import { type RiskFinder } from './hand-out.js';
import type { Lead, Verdict } from './state.js';
import { type LeadStep } from './step.js';
export type CheckOutcome = {
    result: 'passed';
    tree?: string;
} | {
    result: 'failed' | 'unstable';
    command: string;
    summary: string;
    output: string;
};
export interface Facts {
    findRisks: RiskFinder;
    checkRetries: number;
    checks?: CheckOutcome;
}
export declare const claimsFinished: (lead: Lead, { action }: Verdict) => boolean;
export declare function keepVerdict(step: LeadStep, verdict: Verdict): void;
export declare function applyVerdict(step: LeadStep, facts: Facts): void;
