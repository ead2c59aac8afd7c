export * from './chat-messages.js';
export * from './message.js';
export {
  applyReview,
  isDismissed,
  isOpen,
  type Note,
  noteKey,
  noteStates,
  type RaisedNote,
  type Snapshot,
  withState,
} from './notes.js';
export * from './prompt.js';
export * from './quote.js';
export { readNotes, readReply, readSecondLook } from './reply/index.js';
export * from './reply/shapes.js';
export * from './rules.js';
export type { Severity } from './schema.js';
export * from './turn.js';
