export * from './install.js';
export * from './set-up.js';
