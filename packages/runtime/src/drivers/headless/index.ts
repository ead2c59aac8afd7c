export { choiceOfRun } from './context.js';
export { suggestionsFor } from './prepare.js';
export * from './run.js';
