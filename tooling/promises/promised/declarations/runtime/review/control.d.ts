import { type Note } from '../../core/review/index.js';
import { type Conversation } from '../../core/turn/index.js';
import type { Kit } from '../kit.js';
export interface Stopped {
    scopes: string[];
    cleared: number;
}
export declare const turnReviewOff: (kit: Kit, scope?: string) => Promise<Stopped>;
export declare const stopAllReviews: (kit: Kit) => Promise<Stopped>;
export declare function forgetOldConversations(kit: Kit): Promise<void>;
export declare function rejectNote(kit: Kit, typed: string): Promise<Note>;
export declare function latestConversation(kit: Kit, scope?: string): Promise<Conversation | undefined>;
export declare function describeStopped({ scopes, cleared }: Stopped): string;
