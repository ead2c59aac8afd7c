import type { Severity } from './schema.js';
export interface RaisedNote {
    severity: Severity;
    text: string;
    file?: string;
    quote?: string;
    repeats?: string;
}
export declare const noteStates: readonly ['held', 'pending', 'delivered', 'resolved', 'rejected'];
export interface Snapshot {
    id: string;
    at: string;
}
export interface Note extends Omit<RaisedNote, 'repeats'> {
    id: string;
    state: (typeof noteStates)[number];
    snapshot: Snapshot;
}
export declare const noteIdPattern = "n-[0-9a-f]{6}";
export declare const isOpen: ({ state }: Note) => boolean;
export declare function normalisedWords(text: string): string;
export interface Review {
    raised: readonly RaisedNote[];
    shown: readonly string[];
    complete: boolean;
    secondLook: boolean;
    snapshot: Snapshot;
    newId(): string;
}
export interface Applied {
    notes: Note[];
    touched: string[];
}
export declare function applyReview(before: readonly Note[], review: Review): Applied;
export declare const withState: (notes: readonly Note[], ids: readonly string[], state: Note['state']) => Note[];
