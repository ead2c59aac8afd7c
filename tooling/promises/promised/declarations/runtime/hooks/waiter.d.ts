export declare const onWait: import("./host.js").HookFlow;
