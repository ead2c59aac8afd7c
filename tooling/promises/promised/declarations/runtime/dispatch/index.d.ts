export type { Delivery, Message } from '../../core/lead/index.js';
export { conversationFiles } from '../lead/desk.js';
export * from './advance.js';
export * from './events.js';
export * from './outbox.js';
