export { findSubtask, refuseConsult } from './consults.js';
export { listPlans, requirePlan } from './ledger.js';
export * from './render.js';
export * from './report.js';
export * from './start.js';
export * from './view.js';
