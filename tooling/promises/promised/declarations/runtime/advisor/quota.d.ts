import type { Kit } from '../kit.js';
type Account = {
    via: string;
    baseUrl?: string;
};
export declare function limitedUntil(kit: Kit, account: Account): Promise<string | undefined>;
export declare function recordOutage(kit: Kit, account: Account, resetsAt?: string): Promise<string>;
export declare function forgetOutages(kit: Kit): Promise<number>;
export {};
