import type { Report } from './report.js';
export declare function toTerminal(report: Report): string;
