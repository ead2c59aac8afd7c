import { type Spend } from '../../core/index.js';
import { type Note } from '../../core/review/index.js';
import type { Settings } from '../../core/settings/index.js';
import { type Conversation } from '../../core/turn/index.js';
import type { Kit } from '../kit.js';
import { type ReviewState } from './state.js';
export interface ReviewedConversation extends Pick<ReviewState, 'scope' | 'cwd' | 'last'> {
    id: string;
    state: 'reviewing' | 'queued' | 'idle';
    notes: Note[];
    spend: Spend;
}
export interface ReviewStatus {
    on: string[];
    suspended: boolean;
    conversations: ReviewedConversation[];
    today: Spend;
}
export declare function conversationStatus(kit: Kit, conversation: Conversation): Promise<ReviewedConversation | undefined>;
export declare function reviewStatus(kit: Kit): Promise<ReviewStatus>;
export declare function describeReviewStatus({ on, suspended, conversations, today }: ReviewStatus): string;
export declare const describeReviewCaps: (settings: Settings) => string;
export declare function describeLastReview({ state, last }: ReviewedConversation): string;
