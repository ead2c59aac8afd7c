export * from './kit.js';
export * from './project.js';
