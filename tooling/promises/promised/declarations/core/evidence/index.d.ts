import type { EvidenceRules } from './schema.js';
export declare const evidenceRules: EvidenceRules;
export interface Omission {
    path: string;
    reason: string;
}
export declare function diffRank(path: string): number;
export declare function describeOmissions(omitted: readonly Omission[]): string;
