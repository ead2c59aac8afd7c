export * from './check-verdict.js';
export * from './controls.js';
export * from './decide.js';
export { type Facts, type FailedCheck, keepChecks, noteLine } from './finishing.js';
export {
  hasWorkToClose,
  needsRecheck,
  prompt as promptWorker,
  type RiskFinder,
} from './hand-out.js';
export * from './hold-causes.js';
export * from './limits.js';
export * from './outbox.js';
export {
  goalSections,
  type LeadEvidence,
  leadBrief,
  leadPrompt,
  retryPrompt,
  runBrief,
  taskText,
} from './prompt.js';
export { leadRules } from './rules.js';
export * from './state.js';
export * from './step.js';
export type { CheckOutcome, Run } from './task-record.js';
export {
  blockedIds,
  inHand,
  isUnfinished,
  nextTask,
  othersCanMove,
  syncTasks,
  taskName,
} from './tasks.js';
export * from './turns.js';
export { verdictReplySchema } from './verdict.js';
export * from './view.js';
