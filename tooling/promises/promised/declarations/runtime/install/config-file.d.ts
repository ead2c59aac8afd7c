import type { EntryEdit } from '../adapter/plan.js';
export declare const byteOrderMark = "\uFEFF";
export declare const unusable: (path: string, cause: string) => import("../../core/index.js").AdvisorError;
export declare function readExactly(path: string): Promise<string | undefined>;
export declare const withoutMark: (text: string) => string;
export declare function readConfig(kind: EntryEdit['kind'], path: string): Promise<unknown>;
export declare function describeParseError(error: unknown): string;
