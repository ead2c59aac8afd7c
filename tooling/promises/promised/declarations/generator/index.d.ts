export * from './skills.js';
export * from './write-skills.js';
