import type { Note } from './notes.js';
export declare const reviewBrief: string;
export interface ShownNote {
    note: Note;
    code?: string;
}
export declare function reviewPrompt(parts: {
    work: string;
    shown: readonly ShownNote[];
    notes: readonly Note[];
    secondLook: boolean;
}): string;
