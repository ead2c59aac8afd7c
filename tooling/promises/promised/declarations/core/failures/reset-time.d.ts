export declare function resetTimeIn(message: string, now: Date): Date | undefined;
export declare function retryTimeIn(header: string | undefined, now: Date): Date | undefined;
