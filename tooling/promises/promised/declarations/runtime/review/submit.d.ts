import type { Worker } from '../../core/models/index.js';
import type { Conversation, Turn } from '../../core/turn/index.js';
import type { Kit } from '../kit.js';
declare const skips: {
    off: string;
    seen: string;
    suspended: string;
    unfinished: string;
    rounds: string;
    idle: string;
    unchanged: string;
};
export type Submission = {
    queued: true;
} | {
    queued: false;
    reason: keyof typeof skips;
};
export declare function submitTurn(kit: Kit, conversation: Conversation, turn: Turn, { scope, worker }?: {
    scope?: string;
    worker?: Worker;
}): Promise<Submission>;
export {};
