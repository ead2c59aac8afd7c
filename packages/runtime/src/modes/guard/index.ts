export { checkCommand } from './check.js';
export { allowHold, switchGuard } from './holds.js';
