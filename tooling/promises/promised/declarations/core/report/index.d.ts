import type { ReportRules } from './schema.js';
export declare const reportRules: ReportRules;
