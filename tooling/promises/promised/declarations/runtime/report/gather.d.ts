import type { Kit } from '../kit.js';
import type { Report } from './report.js';
import { type ReportRequest } from './scope.js';
export declare function gatherReport(caller: Kit, request?: ReportRequest): Promise<Report>;
