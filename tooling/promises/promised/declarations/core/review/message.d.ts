import type { Note } from './notes.js';
export declare function describeNote({ id, severity, text, file }: Note): string;
export declare const noteHeadline: (note: Note) => string;
export declare function adviceMessage(notes: readonly Note[]): {
    text: string;
    ids: string[];
} | undefined;
export declare const isAdviceMessage: (prompt: string) => boolean;
export declare const describeNotesByState: (notes: readonly Note[], describe?: typeof describeNote) => string;
