export type { JournalEntry, JournalEvent } from './entry.js';
export * from './read.js';
export * from './write.js';
