export * from './commit-message.js';
export * from './outcome.js';
export { runRules } from './rules.js';
export * from './steps.js';
