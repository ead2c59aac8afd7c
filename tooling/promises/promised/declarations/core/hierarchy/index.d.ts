export * from './outcome.js';
export * from './progress.js';
export * from './read-plan.js';
export * from './read-status.js';
export * from './rules.js';
export type { Round, Status, Tier } from './schema.js';
export * from './task.js';
export * from './tiers.js';
export { orderWaves } from './waves.js';
