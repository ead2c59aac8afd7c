import * as z from 'zod';
export interface Kind<T> {
    expects: string;
    schema: z.ZodType<T>;
    structured?: boolean;
}
export interface Setting<T> extends Kind<T> {
    about: string;
    default: T;
    tighten?(current: T, wanted: T): T;
}
type Details<T> = Omit<Setting<T>, keyof Kind<T>>;
export declare const setting: <T>(kind: Kind<T>, details: Details<NoInfer<T>>) => Setting<T>;
export declare const optionalSetting: <T>(kind: Kind<T>, details: Omit<Details<NoInfer<T> | null>, 'default'>) => Setting<T | null>;
export declare const lower: (current: number, wanted: number) => number;
export declare const append: (current: string[], wanted: string[]) => string[];
export declare const only: <T>(strictest: T) => <Value>(current: Value, wanted: Value) => Value;
export declare const wholeNumber: (min: number, max: number) => Kind<number>;
export declare const decimal: (max: number) => Kind<number>;
export declare const yesOrNo: Kind<boolean>;
export declare const oneOf: <const T extends string>(values: readonly T[]) => Kind<T>;
export declare const text: (limit: number) => Kind<string>;
export declare const identifier: Kind<string>;
export declare const endpoint: Kind<string>;
export declare const listOf: (item: Kind<string>, limit: number) => Kind<string[]>;
export {};
