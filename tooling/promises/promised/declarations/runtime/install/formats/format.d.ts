import type { EntryEdit } from '../../adapter/plan.js';
export type Entry = Pick<EntryEdit, 'at' | 'action' | 'value'>;
export type Place = (string | number)[];
export type Attempt = () => string | undefined;
export interface Format {
    empty(entry: Entry): string;
    parse(text: string): unknown;
    put(text: string, place: Place, value: unknown, wanted: unknown): Attempt[];
    drop(text: string, place: Place, wanted: unknown): Attempt[];
}
export declare const newlineOf: (text: string) => string;
export declare const likeIn: (text: string, lines: string) => string;
export declare const insertAt: (text: string, offset: number, addition: string) => string;
export declare const nest: (place: Place, value: unknown) => unknown;
