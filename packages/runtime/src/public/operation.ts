export { defineOperation, type Operation } from '../platform/operation.js';
