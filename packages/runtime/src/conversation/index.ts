// The one loop of a conversation. A driver gives `handle` each event, shows `takeNews` to the user,
// calls `advance`, and does what that returns:
//
//   deliver  once the worker is idle: `claimMessage`, send what it returns, `settleMessage`
//   verify   look for the message in the transcript or on screen, then `settleMessage`
//   wait     `waitForChange`, then `advance` again
//
// Every call is safe from several processes at once, and after a kill at any point.
export type { Delivery, Message } from '@advisor-kit/core/lead';
export * from './advance.js';
export * from './events.js';
export * from './handle.js';
export * from './news.js';
export * from './outbox.js';
export { conversationFiles } from './store.js';
export { lookAt, trailIn } from './watch.js';
