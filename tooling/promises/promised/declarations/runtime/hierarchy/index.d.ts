export * from './agents.js';
export * from './hooks.js';
export { requirePlan } from './ledger.js';
export * from './render.js';
export * from './report.js';
export * from './start.js';
export * from './view.js';
