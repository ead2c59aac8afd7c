export { advance, endTurn, holdForDriver, releaseDriverHold } from '../compat/dispatch.js';
export {
  claimMessage,
  conversationFiles,
  type Delivery,
  type Driving,
  hasChanged,
  interrupted,
  isOurPrompt,
  type Message,
  type Next,
  nudge,
  recordTurn,
  settleMessage,
  standsDown,
  turnStarted,
  waitForChange,
} from '../conversation/index.js';
