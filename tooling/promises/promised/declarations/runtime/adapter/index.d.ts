export type { Gate, HookPayload } from '../gate/index.js';
export * from './adapter.js';
export * from './hooks.js';
export * from './launchers.js';
export * from './markers.js';
export * from './plan.js';
