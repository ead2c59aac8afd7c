export declare const allRules: Record<string, unknown>;
