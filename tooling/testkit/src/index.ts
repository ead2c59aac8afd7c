export * from './processes.js';
export * from './scratch.js';
export * from './wait-for.js';
export * from './work-in-progress.js';
