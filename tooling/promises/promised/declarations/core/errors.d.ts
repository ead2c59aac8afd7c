export declare const exitCodes: {
    readonly done: 0;
    readonly failed: 1;
    readonly badInput: 2;
    readonly stoppedByRule: 3;
};
export type ExitCode = (typeof exitCodes)[keyof typeof exitCodes];
export interface Problem {
    code: string;
    message: string;
    remedy: string;
}
export declare class AdvisorError extends Error implements Problem {
    readonly name = "AdvisorError";
    readonly code: string;
    readonly remedy: string;
    readonly exitCode: ExitCode;
    constructor(problem: Problem, exitCode: ExitCode);
}
export declare function isAdvisorError(error: unknown): error is AdvisorError;
export declare const failed: (code: string, message: string, remedy: string) => AdvisorError;
export declare const badInput: (code: string, message: string, remedy: string) => AdvisorError;
export declare const stoppedByRule: (code: string, message: string, remedy: string) => AdvisorError;
export declare const messageOf: (error: unknown) => string;
export declare const errorCodeOf: (error: unknown) => string | undefined;
