export * from './keys.js';
export * from './kinds.js';
export * from './table.js';
