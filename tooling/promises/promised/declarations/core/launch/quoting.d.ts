export declare const isTable: (value: unknown) => value is Record<string, unknown>;
export declare function inlineToml(value: unknown): string;
export declare const shellWord: (word: string) => string;
