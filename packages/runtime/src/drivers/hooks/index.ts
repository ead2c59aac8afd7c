export { denyToolUse, onCommand } from './guard.js';
export type { HookFlow, HookHost } from './host.js';
export { findHostProcess } from './host-process.js';
export { hookLeadHost, reviveLeads } from './lead-host.js';
export { onInterrupt, onSessionEnd, onSessionStart } from './lifecycle.js';
export { onPrompt } from './prompt.js';
export { onStop } from './stop.js';
export { onWait } from './waiter.js';
export { onDialog, onLook, onQuestion, onToolFinished } from './watch.js';
