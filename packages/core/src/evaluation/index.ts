export * from './cases.js';
export * from './score.js';
