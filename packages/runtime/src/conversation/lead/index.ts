export type * from '../../agents/lead-host.js';
export { wishOf } from '../../modes/lead/ask.js';
export {
  leftOutNotice,
  previewTasks,
  renderTaskPreview,
  type TaskPreview,
} from '../../modes/lead/task-list.js';
export { unknownHost } from '../store.js';
export * from './control.js';
export { tellOfStall } from './notify.js';
export { type LeadRequest, requireFree, startLead, updateDriver } from './start.js';
export { findLead, type LeadView, listLeads, supervisorLock, waiterLock } from './view.js';
