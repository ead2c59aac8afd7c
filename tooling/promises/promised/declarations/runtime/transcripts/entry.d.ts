import type { Worker } from '../../core/models/index.js';
import type { Turn } from '../../core/turn/index.js';
import * as z from 'zod';
export type Entry = {
    kind: 'prompt';
    id: string;
    text: string;
    by: 'user' | 'host';
}
 | {
    kind: 'aside';
    text: string;
}
 | {
    kind: 'text';
    id: string;
    message: string;
    text: string;
} | {
    kind: 'call';
    id: string;
    name: string;
    input: string;
} | {
    kind: 'result';
    id: string;
    text: string;
    failed: boolean;
} | {
    kind: 'end';
    ending: Turn['ending'];
    id?: string;
    text?: string;
    resetsAt?: Date;
} | {
    kind: 'worker';
    worker: Worker;
};
export type Reader = (rows: AsyncIterable<string>) => AsyncIterable<Entry>;
export declare const maybe: <T>(schema: z.ZodType<T>) => z.ZodCatch<z.ZodOptional<z.ZodType<T, unknown, z.core.$ZodTypeInternals<T, unknown>>>>;
export declare const maybeText: z.ZodCatch<z.ZodOptional<z.ZodType<string, unknown, z.core.$ZodTypeInternals<string, unknown>>>>;
export declare function textOf(content: unknown): string;
