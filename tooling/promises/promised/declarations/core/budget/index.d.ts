import type { Spend } from '../usage.js';
import type { BudgetRules, Caps } from './schema.js';
export type { Caps };
export declare const budgetRules: BudgetRules;
declare const measures: readonly ['calls', 'tokens', 'dollars'];
export type Measure = (typeof measures)[number];
export declare const reachedCap: (spend: Spend, caps: Partial<Caps>) => Measure | undefined;
export declare const formatMeasure: (measure: Measure, amount: number) => string;
export declare const formatCaps: (caps: Caps) => string;
