export * from './cut-prompt.js';
export * from './describe.js';
export * from './reset-time.js';
export type { FailureCode, OptionalPart } from './schema.js';
