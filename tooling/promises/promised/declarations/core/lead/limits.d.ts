import type { Settings } from '../settings/table.js';
import type { Spend } from '../usage.js';
import type { Lead, Limits } from './state.js';
export declare const limitsOf: ({ limits }: Pick<Lead, 'limits'>, settings: Settings) => Limits;
export declare const limitNames: readonly ['turns', 'hours', 'tokens', 'dollars'];
export declare function formatLimit(name: keyof Limits, amount: number): string;
export declare const formatLimits: (limits: Limits) => string;
export declare function reachedLimit(lead: Lead, spend: Spend, now: Date): string | undefined;
