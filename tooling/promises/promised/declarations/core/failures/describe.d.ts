import type { Problem } from '../errors.js';
import { type BackendId } from '../models/vendors.js';
import type { FailureCode, FailureRules } from './schema.js';
export declare const failureRules: FailureRules;
export interface Failure extends Problem {
    code: FailureCode;
    resetsAt?: string;
}
export interface Cause {
    code: FailureCode;
    detail?: string;
    limit?: string;
    resetsAt?: Date;
}
export declare const recogniseFailure: (report: string) => FailureCode | undefined;
export declare const inCodexSandbox: (env: Record<string, string | undefined>) => boolean;
export declare function describeFailure(via: BackendId, cause: Cause): Failure;
