export * from './adapter.js';
export * from './headless.js';
export type { HookCondition, HookPayload } from './hook-conditions.js';
export * from './hooks.js';
export * from './launchers.js';
export * from './markers.js';
export * from './plan.js';
export * from './watch-rows.js';
