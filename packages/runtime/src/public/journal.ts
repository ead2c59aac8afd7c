export {
  type JournalEntry,
  type JournalEvent,
  type JournalQuery,
  readJournal,
  record,
} from '../platform/journal.js';
