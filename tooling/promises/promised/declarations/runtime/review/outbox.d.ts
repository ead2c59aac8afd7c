import type { Conversation } from '../../core/turn/index.js';
import type { Kit } from '../kit.js';
export interface Delivery {
    startsTurn?: boolean;
}
export declare function pendingNotes(kit: Kit, conversation: Conversation, { startsTurn }?: Delivery): Promise<{
    ids: string[];
    text: string;
} | undefined>;
export declare function markDelivered(kit: Kit, conversation: Conversation, ids: readonly string[], { startsTurn }?: Delivery): Promise<string[]>;
export declare function takeNotices(kit: Kit, conversation: Conversation): Promise<string[]>;
