export * from './envelope.js';
export * from './launch-arguments.js';
export * from './names.js';
export * from './rules.js';
export * from './typing.js';
export * from './version.js';
