export { redact } from '../platform/redaction/index.js';
