export * from './chat-messages.js';
export * from './message.js';
export { applyReview, isOpen, type Note, noteStates, type Snapshot, withState, } from './notes.js';
export * from './prompt.js';
export { readReply } from './reply/index.js';
export * from './rules.js';
export type { Severity } from './schema.js';
export * from './turn.js';
