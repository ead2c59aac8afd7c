import { type Spend } from '../../core/index.js';
import type { Kit } from '../kit.js';
export { describeReviewStatus } from '../review/status.js';
export declare function readStatus(kit: Kit): Promise<{
    leads: import("../lead/view.js").LeadView[];
    review: import("../review/status.js").ReviewStatus;
    today: Record<string, Spend>;
}>;
