import type { FieldName, Moment } from './schema.js';
export interface Section {
    key: string;
    text: string;
}
export interface Exchange {
    question: string;
    advice: string;
}
export declare function fieldSections(fields: Partial<Record<FieldName, string>>): Section[];
export declare const questionPrompt: (moment: Moment, sections: readonly Section[]) => string;
export declare const remembered: (text: string) => string;
export declare function handover(past: {
    fields: readonly string[];
    files: readonly string[];
    exchanges: readonly Exchange[];
}): string;
