export * from './find-program.js';
export * from './run.js';
