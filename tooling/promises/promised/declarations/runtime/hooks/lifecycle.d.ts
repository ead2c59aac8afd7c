export declare const onSessionStart: import("./host.js").HookFlow;
export declare const onSessionEnd: import("./host.js").HookFlow;
export declare const onInterrupt: import("./host.js").HookFlow;
