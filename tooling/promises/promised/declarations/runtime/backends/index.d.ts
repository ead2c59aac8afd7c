import type { BackendId } from '../../core/models/index.js';
import type { Backend } from './backend.js';
export { findProgram } from '../process/find-program.js';
export type * from './backend.js';
export { readCatalog } from './catalog.js';
export { codexSecretPaths } from './codex/secret-paths.js';
export { claudeHome, codexHome } from './host-files.js';
export declare const loadBackend: (via: BackendId) => Promise<Backend>;
