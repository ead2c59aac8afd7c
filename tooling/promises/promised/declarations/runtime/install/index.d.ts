export { apply } from './apply.js';
export { readConfig } from './config-file.js';
export { type Change, listInstalled, prepare } from './prepare.js';
export { isTable, valueAt } from './tree.js';
