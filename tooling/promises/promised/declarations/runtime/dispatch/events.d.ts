import { type Desk, type Driver } from '../../core/lead/index.js';
import type { Conversation, Turn } from '../../core/turn/index.js';
import type { Kit } from '../kit.js';
export interface Driving {
    driver: Driver['kind'];
}
export declare const standsDown: (desk: Desk | undefined, { driver }: Driving) => boolean;
export declare const isOurPrompt: (kit: Kit, conversation: Conversation, prompt: string) => Promise<boolean>;
export declare function turnStarted(kit: Kit, conversation: Conversation, { prompt, ...driving }: Driving & {
    prompt?: string;
}): Promise<'kit' | 'user'>;
export declare function recordTurn(kit: Kit, conversation: Conversation, turn: Turn, driving: Driving): Promise<void>;
export declare function interrupted(kit: Kit, conversation: Conversation): Promise<void>;
export declare function nudge(kit: Kit, conversation: Conversation): Promise<void>;
export declare function holdForDriver(kit: Kit, conversation: Conversation, why: {
    cause: string;
    reason: string;
}): Promise<void>;
export declare function releaseDriverHold(kit: Kit, conversation: Conversation, cause?: string): Promise<void>;
