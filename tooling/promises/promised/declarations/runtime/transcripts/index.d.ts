export { findTranscript, folderOf } from './find.js';
export { hasEnded, type LastTurn, readLastTurn, type TranscriptHost } from './last-turn.js';
export { rowsFromEnd } from './rows.js';
