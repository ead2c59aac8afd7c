import type { AdvisorRules } from './schema.js';
export declare const advisorRules: AdvisorRules;
export declare const agentMarkIn: (env: Record<string, string | undefined>) => {
    variable: string;
    host: string;
    family?: string | undefined;
    session?: string | undefined;
} | undefined;
export declare function composeBrief(options: {
    brief: string;
    sameFamily: boolean;
    guidance: readonly string[];
}): string;
export declare const labelled: (advice: string) => string;
