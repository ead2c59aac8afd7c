export * from './load.js';
export * from './save.js';
