export * from './document.js';
export * from './files.js';
export * from './lock.js';
export * from './process-identity.js';
export { abortWhen, stampOf } from './watch.js';
