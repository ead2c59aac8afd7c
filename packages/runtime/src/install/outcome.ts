import type { FileRecord } from './receipt.js';

/** What one file should become. */
export interface Outcome {
  /** Undefined when it should not exist. */
  after: string | undefined;
  /** Undefined when nothing of ours stays in it. */
  record?: FileRecord;
  /** The user has edited our file, so it stays as it is. */
  kept?: boolean;
  details: string[];
}
