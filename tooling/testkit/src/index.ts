export * from './processes.js';
export * from './scratch.js';
export * from './wait-for.js';
