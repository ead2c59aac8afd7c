export * from './control.js';
export { unknownHost } from './desk.js';
export type * from './host.js';
export { type LeadRequest, requireFree, startLead, updateDriver } from './start.js';
export { findLead, type LeadView, listLeads, supervisorLock, waiterLock } from './view.js';
