import type { ZodType } from 'zod';
import type { Kit } from '../kit.js';
type StoreKit = Pick<Kit, 'home' | 'warn'>;
export interface DocumentFormat<T> {
    name: string;
    version: number;
    schema: ZodType<T>;
    migrations?: Record<number, (data: unknown) => unknown>;
}
export interface Documents<T> {
    readonly format: DocumentFormat<T>;
    path(kit: Pick<Kit, 'home'>, id: string): string;
    read(kit: StoreKit, id: string): Promise<T | undefined>;
    update<R extends T | undefined>(kit: StoreKit, id: string, change: (current: T | undefined) => R | Promise<R>): Promise<R>;
    remove(kit: StoreKit, id: string): Promise<void>;
    list(kit: StoreKit): Promise<T[]>;
}
export declare function defineDocuments<T>(format: DocumentFormat<T>): Documents<T>;
export {};
