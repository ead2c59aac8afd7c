import type { Kit } from '../kit.js';
export interface RunOptions {
    timeoutMs: number;
    input?: string;
    keepInputOpen?: boolean;
    maxOutput?: number;
    shell?: boolean;
    onLine?(line: string, stream: 'stdout' | 'stderr'): void;
}
export interface RunResult {
    ending: 'exited' | 'timeout' | 'cancelled' | 'not_started';
    exitCode: number | null;
    signal: NodeJS.Signals | null;
    stdout: string;
    stderr: string;
}
type RunKit = Pick<Kit, 'cwd' | 'env' | 'signal'>;
export declare function runProcess(kit: RunKit, program: string, args: readonly string[], options: RunOptions): Promise<RunResult>;
export {};
