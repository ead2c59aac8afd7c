export declare function advisorName(worker: string, taken: readonly string[]): string;
