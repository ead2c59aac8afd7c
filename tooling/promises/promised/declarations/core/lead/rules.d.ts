import type { Action, LeadRules } from './schema.js';
export declare const leadRules: LeadRules;
export declare const actionRules: Record<Action, {
    needs: string[];
    when: string;
}>;
export declare const actionNames: Action[];
