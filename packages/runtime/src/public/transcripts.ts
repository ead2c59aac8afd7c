export { folderOf, type LastTurn, rowsFromEnd } from '../agents/transcripts/index.js';
export {
  findTranscript,
  hasEnded,
  readLastTurn,
  type TranscriptHost,
} from '../compat/transcripts.js';
