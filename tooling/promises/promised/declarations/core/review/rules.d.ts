import type { ReviewRules, Severity } from './schema.js';
export declare const reviewRules: ReviewRules;
export declare const severities: Severity[];
export declare const bySeverity: (a: {
    severity: Severity;
}, b: {
    severity: Severity;
}) => number;
export declare const isHeldAtFirst: (severity: Severity) => boolean;
export declare const reviewsAreSuspended: (env: Record<string, string | undefined>) => boolean;
