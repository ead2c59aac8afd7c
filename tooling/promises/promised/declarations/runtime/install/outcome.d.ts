import type { FileRecord } from './receipt.js';
export interface Outcome {
    after: string | undefined;
    record?: FileRecord;
    kept?: boolean;
    details: string[];
}
