import type { Gate, HookPayload } from '../gate/index.js';
import type { Kit } from '../kit.js';
import type { Json } from './plan.js';
export interface HookResult {
    output?: Record<string, unknown>;
    block?: string;
}
export type HookHandler = (payload: HookPayload, kit: Kit) => Promise<HookResult | undefined>;
export interface HookRow {
    id: string;
    event?: string;
    matcher?: string;
    options?: {
        timeout?: number;
        asyncRewake?: boolean;
        async?: boolean;
        statusMessage?: string;
        rewakeMessage?: string;
        rewakeSummary?: string;
    };
    gates: readonly Gate[];
    failClosed?: boolean;
    load(): Promise<HookHandler>;
}
export declare function hookDefinition(kit: Pick<Kit, 'home'>, host: string, row: HookRow): Json;
