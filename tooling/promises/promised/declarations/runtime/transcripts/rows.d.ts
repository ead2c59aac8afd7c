export declare function rowsFromEnd(path: string, { chunkBytes, maxBytes, rowBytes, }?: {
    chunkBytes?: number | undefined;
    maxBytes?: number | undefined;
    rowBytes?: number | undefined;
}): AsyncGenerator<string>;
