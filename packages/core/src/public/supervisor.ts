export { supervisorRules } from '../supervisor/index.js';
