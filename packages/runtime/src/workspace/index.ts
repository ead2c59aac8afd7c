export * from './change.js';
export * from './denied-paths.js';
export * from './diff.js';
export * from './files.js';
export * from './follow.js';
export { type GitResult, git } from './git.js';
export * from './show-change.js';
export { commitSnapshot, mergeBaseSnapshot, stagedSnapshot, takeSnapshot } from './snapshot.js';
export * from './tool-calls.js';
