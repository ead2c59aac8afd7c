import type { SubagentRules } from './schema.js';
export declare const subagentRules: SubagentRules;
export declare const subagentToolList: string;
export declare const subagentBrief: (guidance: readonly string[]) => string;
