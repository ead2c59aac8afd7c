import type { Worker } from '../core/models/index.js';
export type Env = Record<string, string | undefined>;
export interface Kit {
    home: string;
    cwd: string;
    env: Env;
    caller: 'user' | 'agent';
    worker: Worker & {
        host?: string;
        session?: string;
    };
    workspace?: string;
    command: readonly string[];
    json?: boolean;
    signal: AbortSignal;
    now(): Date;
    progress(text: string): void;
    warn(text: string): void;
}
export declare const userHome: (env: Env) => string;
export declare function createKit(overrides?: Partial<Kit>): Kit;
