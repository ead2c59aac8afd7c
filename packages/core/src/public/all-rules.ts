export { allRules } from '../all-rules/index.js';
