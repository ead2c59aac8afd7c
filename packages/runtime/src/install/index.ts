export { apply } from './apply.js';
export { readConfig } from './config-file.js';
export { isTable, valueAt } from './formats/format.js';
export { type Change, listInstalled, prepare } from './prepare.js';
