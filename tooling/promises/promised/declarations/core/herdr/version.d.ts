export declare function isSupportedHerdr(version: string): boolean;
