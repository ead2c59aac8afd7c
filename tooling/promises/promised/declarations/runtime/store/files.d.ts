export declare const digest: (content: string | Uint8Array) => string;
export declare const safeName: (id: string) => string;
export declare function unlessMissing<T>(operation: Promise<T>): Promise<T | undefined>;
export declare function makePrivateFolder(path: string): Promise<void>;
export declare function writePrivateFile(path: string, content: string | Buffer): Promise<void>;
export declare function decodeText(bytes: Uint8Array): string;
export declare function readUserFile(path: string, maxBytes: number): Promise<string | undefined>;
