export * from './describe.js';
export * from './reset-time.js';
export type { FailureCode } from './schema.js';
