export * from './consult.js';
export type { Question } from './sections.js';
