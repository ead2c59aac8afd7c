import type { Kit } from '../kit.js';
export declare function haltCalls(kit: Kit): Promise<void>;
export declare function untilHalted<T>(kit: Kit, work: (kit: Kit) => Promise<T>): Promise<T>;
