import type { Omission } from '../../core/evidence/index.js';
import type { Choice, Worker } from '../../core/models/index.js';
import type { Kit } from '../kit.js';
import { type ReviewResult } from './review.js';
export interface ReviewRequest {
    transcript?: string;
    session?: string;
    choice?: Choice;
    worker?: Worker;
}
export interface RequestedReview extends ReviewResult {
    omitted: Omission[];
}
export declare function reviewOnRequest(kit: Kit, request: ReviewRequest): Promise<RequestedReview>;
