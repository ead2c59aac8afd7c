export { hermesRules } from '../hermes/index.js';
