import type { Kit } from '../kit.js';
import { type JournalEntry } from './entry.js';
export interface JournalQuery {
    mode?: string;
    run?: string;
    project?: string;
    since?: string;
    limit?: number;
}
export declare function readJournal(kit: Pick<Kit, 'home' | 'warn'>, query?: JournalQuery): Promise<JournalEntry[]>;
