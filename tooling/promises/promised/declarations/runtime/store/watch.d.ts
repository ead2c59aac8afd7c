import type { Kit } from '../kit.js';
export declare const tick: (signal: AbortSignal) => Promise<void>;
export declare function stampOf(paths: readonly string[]): string;
export declare function abortWhen<T>(kit: Pick<Kit, 'signal'>, condition: () => boolean | Promise<boolean>, work: (signal: AbortSignal) => Promise<T>): Promise<T>;
