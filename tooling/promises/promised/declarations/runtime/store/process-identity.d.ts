export interface ProcessIdentity {
    pid: number;
    birth: string;
}
export declare const identifyProcess: (pid?: number) => ProcessIdentity;
export declare function isRunning({ pid, birth }: ProcessIdentity): boolean;
