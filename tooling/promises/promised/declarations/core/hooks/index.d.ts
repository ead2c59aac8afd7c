import type { HookRules } from './schema.js';
export declare const hookRules: HookRules;
export declare const conversationMarker = "conversation";
export declare const conversationGates: readonly [{
    readonly marker: "conversation";
    readonly for: 'session_id';
}, {
    readonly stored: 'review-on';
}];
