export { hookLeadHost, reviveLeads } from '../../session/hook-driver.js';
export type { HookFlow, HookHost } from '../../session/hook-host.js';
export { findHostProcess } from '../../session/hook-host.js';
export { onPrompt } from '../../session/prompt-hook.js';
export { onInterrupt, onSessionEnd, onSessionStart, onStop } from '../../session/stop-hook.js';
export {
  denyToolUse,
  onCommand,
  onDialog,
  onLook,
  onQuestion,
  onToolFinished,
} from '../../session/tool-hooks.js';
export { onWait } from '../../session/waiter.js';
