export { addNotes } from './add-notes.js';
export * from './control.js';
export * from './outbox.js';
export * from './queue.js';
export type { ReviewResult } from './review.js';
export { reviewStatePath } from './state.js';
export * from './status.js';
export * from './submit.js';
export { reviewIsOn, reviewScope, turnReviewOn } from './switch.js';
