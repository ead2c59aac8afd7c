export * from '../../hierarchy/agent-files.js';
export type { PlanCost } from '../../hierarchy/hooks.js';
export * from '../../hierarchy/hooks.js';
export { freeMaster, recordRun, refuseEdit } from '../../hierarchy/hooks.js';
export { requirePlan } from '../../hierarchy/ledger.js';
export * from '../../hierarchy/plan.js';
export * from '../../hierarchy/view.js';
