export * from './platform/kit.js';
export * from './platform/project.js';
