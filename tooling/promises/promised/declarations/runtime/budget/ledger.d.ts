import { type Spend } from '../../core/index.js';
import * as z from 'zod';
import type { Kit } from '../kit.js';
declare const line: z.ZodObject<{
    mode: z.ZodString;
    model: z.ZodString;
    fallback: z.ZodBoolean;
    spend: z.ZodObject<{
        calls: z.ZodNumber;
        tokens: z.ZodNumber;
        dollars: z.ZodNumber;
        unpricedCalls: z.ZodNumber;
    }, z.core.$strip>;
}, z.core.$strip>;
declare const ledger: z.ZodObject<{
    lines: z.ZodArray<z.ZodObject<{
        mode: z.ZodString;
        model: z.ZodString;
        fallback: z.ZodBoolean;
        spend: z.ZodObject<{
            calls: z.ZodNumber;
            tokens: z.ZodNumber;
            dollars: z.ZodNumber;
            unpricedCalls: z.ZodNumber;
        }, z.core.$strip>;
    }, z.core.$strip>>;
    cacheMisses: z.ZodNumber;
}, z.core.$strip>;
export type SpendLine = z.infer<typeof line>;
export type Ledger = z.infer<typeof ledger>;
export declare const dayLedgers: import("../store/document.js").Documents<{
    lines: {
        mode: string;
        model: string;
        fallback: boolean;
        spend: {
            calls: number;
            tokens: number;
            dollars: number;
            unpricedCalls: number;
        };
    }[];
    cacheMisses: number;
}>;
export declare const runLedgers: import("../store/document.js").Documents<{
    lines: {
        mode: string;
        model: string;
        fallback: boolean;
        spend: {
            calls: number;
            tokens: number;
            dollars: number;
            unpricedCalls: number;
        };
    }[];
    cacheMisses: number;
}>;
export declare const emptyLedger: Ledger;
export declare const dayOf: (time: Date) => string;
export declare const totalSpend: (lines: readonly SpendLine[]) => Spend;
export declare function withSpend(current: Ledger, added: SpendLine): Ledger;
export declare const readDaySpend: (kit: Kit, day?: Date) => Promise<SpendLine[]>;
export declare const readRunSpend: (kit: Kit, run: string) => Promise<SpendLine[]>;
export {};
