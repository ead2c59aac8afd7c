export { reportRules } from '../report/index.js';
