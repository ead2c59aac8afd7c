export declare const onStop: import("./host.js").HookFlow;
