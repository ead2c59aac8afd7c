import { type Report } from './report.js';
export declare function toMarkdown(report: Report): string;
