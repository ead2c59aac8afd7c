import type { Worker } from '../../core/models/index.js';
import type { Turn } from '../../core/turn/index.js';
declare const readers: {
    'claude-code': import("./entry.js").Reader;
    codex: import("./entry.js").Reader;
};
export type TranscriptHost = keyof typeof readers;
export interface LastTurn {
    turn: Turn;
    ended: boolean;
    worker?: Worker;
}
export declare function hasEnded(host: TranscriptHost, path: string): Promise<boolean>;
export declare function readLastTurn(host: TranscriptHost, path: string): Promise<LastTurn | undefined>;
export {};
