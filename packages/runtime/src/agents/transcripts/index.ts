export { parseAs } from '../../advisor/backends/host-files.js';
export { type Entry, maybe, maybeText, type Reader, type Transcripts, textOf } from './entry.js';
export { findTranscript, folderOf, headOf, newestTranscripts, pathsIn } from './find.js';
export { hasEnded, type LastTurn, readLastTurn } from './last-turn.js';
export { rowsFromEnd } from './rows.js';
