export { installRules } from '../install/index.js';
