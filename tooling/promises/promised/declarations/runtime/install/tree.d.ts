import type { Place } from './formats/format.js';
type Table = Record<string | number, unknown>;
export declare const isTable: (value: unknown) => value is Table;
export declare const valueAt: (data: unknown, place: Place) => unknown;
export declare const isEmpty: (value: unknown) => boolean;
export declare function same(a: unknown, b: unknown): boolean;
export declare function changed(data: unknown, [key, ...rest]: Place, value: unknown): unknown;
export {};
