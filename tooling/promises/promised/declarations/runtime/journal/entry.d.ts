import type { Kit } from '../kit.js';
export declare const journalVersion = 1;
export interface JournalEvent {
    mode: string;
    event: string;
    run?: string;
    text: string;
    data?: Record<string, unknown>;
}
export interface JournalEntry extends JournalEvent {
    version: number;
    at: string;
    project: string;
}
export declare const journalFolder: (kit: Pick<Kit, 'home'>) => string;
export declare const segmentPath: (kit: Pick<Kit, 'home'>, segment: number) => string;
export declare function listSegments(kit: Pick<Kit, 'home'>): Promise<number[]>;
