import type { Status } from './schema.js';
export interface StatusReport {
    status: Status;
    detail: string;
    summary: string;
}
export declare function readStatus(message: string): StatusReport;
