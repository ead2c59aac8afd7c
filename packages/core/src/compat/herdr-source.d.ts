export declare const source: unknown;
