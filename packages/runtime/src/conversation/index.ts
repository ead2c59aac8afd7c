// The one loop of a conversation. A driver gives `handle` each event, shows `takeNews` to the user,
// calls `advance`, and does what that returns:
//
//   deliver  once the worker is idle: `claimMessage`, send what it returns, `settleMessage`
//   verify   look for the message in the transcript or on screen, then `settleMessage`
//   wait     `waitForChange`, then `advance` again
//
// Every call is safe from several processes at once, and after a kill at any point.

export type { Delivery } from '../lead/outbox.js';
export type { Message } from '../lead/state.js';
export * from '../session/advance.js';
export * from '../session/events.js';
export * from '../session/handle.js';
export * from '../session/outbox.js';
export { conversationFiles } from '../session/store.js';
export { lookAt, trailIn } from '../watch/conversation.js';
