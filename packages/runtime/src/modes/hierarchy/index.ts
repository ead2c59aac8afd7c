export * from './agents.js';
export { type PlanCost, recordRun } from './cost.js';
export { freeMaster, refuseEdit } from './edits.js';
export * from './hooks.js';
export { requirePlan } from './ledger.js';
export * from './render.js';
export * from './report.js';
export * from './start.js';
export * from './view.js';
