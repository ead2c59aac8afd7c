import { type Report } from './report.js';
export declare function toPage(report: Report): string;
