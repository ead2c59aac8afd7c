export * from './system/kit.js';
export * from './system/project.js';
