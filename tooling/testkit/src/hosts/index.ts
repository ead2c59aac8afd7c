export * from './bubblewrap.js';
export * from './hermes.js';
export * from './install.js';
export * from './python.js';
export * from './set-up.js';
export * from './shell-worker.js';
export * from './stub-hermes.js';
export * from './trust.js';
export type * from './under-test.js';
