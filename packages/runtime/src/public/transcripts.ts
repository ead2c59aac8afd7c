export {
  findTranscript,
  folderOf,
  hasEnded,
  type LastTurn,
  readLastTurn,
  rowsFromEnd,
  type TranscriptHost,
} from '../agents/transcripts/index.js';
