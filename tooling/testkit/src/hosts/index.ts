export * from './install.js';
export * from './set-up.js';
export * from './trust.js';
