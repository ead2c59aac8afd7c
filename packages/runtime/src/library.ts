// The names that docs/reference/library.md promises. Every documented import path leads here.
export { readDaySpend, totalSpend } from './advisor/budget.js';
export { chooseAdvisor } from './advisor/choose.js';
export { consult } from './consult/consult.js';
export { pauseLead, stopLead } from './lead/lifecycle.js';
export { findLead, listLeads } from './lead/view.js';
export { gatherReport } from './report/gather.js';
export { readStatus } from './report/status.js';
export { stopEverything } from './report/stop.js';
export { toMarkdown } from './report/text.js';
export { reviewOnRequest } from './review/on-request.js';
export { readJournal } from './system/journal.js';
export type { Kit } from './system/kit.js';
export { createKit } from './system/kit.js';
export { redact } from './system/redaction.js';
export { loadSettings, saveSetting } from './system/settings.js';
