export { suggestionsFor } from './prepare.js';
export * from './run.js';
