export interface Exchange {
    prompt: string[];
    response: string[];
}
export declare function exchangesIn(kind: string, history: readonly string[]): Exchange[];
export declare function lastReplyIn(kind: string, rows: readonly string[]): string | undefined;
export declare function draftIs(kind: string, draft: string | null, text: string): boolean;
export declare function queuedIn(kind: string, history: readonly string[]): string[];
