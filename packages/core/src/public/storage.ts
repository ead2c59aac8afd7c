export { storageRules } from '../storage/index.js';
