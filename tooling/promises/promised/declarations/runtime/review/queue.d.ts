import type { Conversation } from '../../core/turn/index.js';
import type { Advisor } from '../advisor/call.js';
import type { Kit } from '../kit.js';
import { type ReviewResult } from './review.js';
export interface QueueOptions {
    advisor?(): Advisor | Promise<Advisor>;
    onChange?(): void | Promise<void>;
}
export declare function hasQueuedReview(kit: Kit, conversation: Conversation): Promise<boolean>;
export declare function runReviews(kit: Kit, conversation: Conversation, options?: QueueOptions): Promise<ReviewResult[]>;
