import { type Usage } from '../../core/index.js';
import { type Caps } from '../../core/budget/index.js';
import type { Settings } from '../../core/settings/index.js';
import type { Kit } from '../kit.js';
export interface CallAccount {
    mode: string;
    model: string;
    fallback: boolean;
    run?: string;
    runCaps?: Partial<Caps>;
}
export interface Reservation {
    settle(usage: Usage): Promise<void>;
}
export declare const capsOf: (settings: Settings, scope: 'day' | 'run') => Caps;
export declare function reserveCall(kit: Kit, settings: Settings, { run, runCaps, mode, model, fallback }: CallAccount): Promise<Reservation>;
