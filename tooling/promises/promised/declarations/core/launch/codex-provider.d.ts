type Table = Record<string, unknown>;
interface CarryOptions {
    locate(path: string): string;
    unknownKeys?: readonly string[];
}
export declare function carriedCodexSettings(parsed: Table, options: CarryOptions): {
    args: string[];
    env: Record<string, string>;
};
export {};
