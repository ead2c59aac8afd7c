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
} from '../compat/hooks.js';
