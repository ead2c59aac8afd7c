export { findTranscript } from './find.js';
export { type LastTurn, readLastTurn, type TranscriptHost } from './last-turn.js';
export { rowsFromEnd } from './rows.js';
