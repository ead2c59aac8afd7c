import type { Kit } from '../kit.js';
import { type ProcessIdentity } from './process-identity.js';
export interface Lock {
    release(): Promise<void>;
}
type Home = Pick<Kit, 'home'>;
export declare function lockHolder(kit: Home, name: string): Promise<ProcessIdentity | undefined>;
export declare function tryLock(kit: Home, name: string): Promise<Lock | undefined>;
export declare function withLock<T>(kit: Home, name: string, work: () => T | Promise<T>, { waitMs, signal }?: {
    waitMs?: number;
    signal?: AbortSignal;
}): Promise<T>;
export {};
