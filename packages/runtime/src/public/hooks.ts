export {
  type HookFlow,
  type HookHost,
  hookLeadHost,
  onInterrupt,
  onPrompt,
  onSessionEnd,
  onSessionStart,
  onStop,
  onWait,
  reviveLeads,
} from '../drivers/hooks/index.js';
