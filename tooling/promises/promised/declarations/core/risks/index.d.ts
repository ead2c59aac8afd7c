import type { RiskRules } from './schema.js';
export declare const riskRules: RiskRules;
export declare const customRisk = "custom";
export declare const riskIds: string[];
export interface RiskMatch {
    id: string;
    quote: string;
}
export declare function findRisks(text: string): RiskMatch[];
