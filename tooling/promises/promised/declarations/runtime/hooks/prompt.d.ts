export declare const onPrompt: import("./host.js").HookFlow;
