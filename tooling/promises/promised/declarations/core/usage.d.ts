export interface Usage {
    inputTokens: number;
    cachedInputTokens: number;
    outputTokens: number;
    costUsd: number | null;
}
export interface Price {
    input: number;
    cachedInput?: number;
    output: number;
}
export interface Spend {
    calls: number;
    tokens: number;
    dollars: number;
    unpricedCalls: number;
}
export declare const unknownUsage: Usage;
export declare const noUsage: Usage;
export declare const noSpend: Spend;
export declare const totalTokens: (usage: Usage) => number;
export declare const addUsage: (a: Usage, b: Usage) => Usage;
export declare const addSpend: (a: Spend, b: Spend) => Spend;
export declare function priced(usage: Usage, price: Price | undefined): Usage;
export declare const formatCost: (costUsd: number | null) => string;
export declare function formatSpendCost({ calls, dollars, unpricedCalls }: Spend): string;
export declare function formatSpend(spend: Spend): string;
