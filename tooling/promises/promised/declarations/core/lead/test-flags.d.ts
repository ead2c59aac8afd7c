export interface FileChange {
    path: string;
    deleted: boolean;
    removed: string[];
    added: string[];
}
export declare function readChanges(diff: string): FileChange[];
export declare const isTestFile: (path: string) => boolean;
export declare function flagTests(changes: readonly FileChange[]): string[];
