export * from './denied-paths.js';
export * from './diff.js';
export * from './files.js';
export * from './git.js';
