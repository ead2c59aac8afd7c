export declare function plainText(text: string): string;
export declare function oneLine(text: string, limit?: number): string;
export declare function keepEnds(text: string, limit: number): string;
export declare function fenced(text: string): string;
export declare const formatCount: (count: number) => string;
export declare const plural: (count: number, noun: string) => string;
export declare const formatDollars: (amount: number) => string;
export declare function formatDuration(milliseconds: number): string;
export declare function formatLocalTime(time: Date | string): string;
