import type { HookHandler, HookResult } from '../adapter/hooks.js';
import type { HookPayload } from '../gate/index.js';
import type { Kit } from '../kit.js';
export declare const denyTool: (reason: string) => HookResult;
export declare function toolArgument(payload: HookPayload, name: string): string;
export declare function admitConsult(kit: Kit, payload: HookPayload, text: string): Promise<HookResult | undefined>;
export declare const markAdvisor: HookHandler;
export declare const denyFollowUp: HookHandler;
