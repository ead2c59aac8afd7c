export * from './allowance.js';
export * from './prompt.js';
export * from './rules.js';
export type { FieldName, Moment } from './schema.js';
