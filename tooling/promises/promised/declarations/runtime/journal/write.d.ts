import type { Kit } from '../kit.js';
import { type JournalEvent } from './entry.js';
export declare function record(kit: Kit, event: JournalEvent): Promise<void>;
