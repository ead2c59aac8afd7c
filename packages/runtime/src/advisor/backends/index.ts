import type { BackendId } from '@advisor-kit/core/models';
import type { Backend } from './backend.js';

export { findProgram } from '../../platform/process/find-program.js';
export { askLoginStatus, readAccount } from './account.js';
export type * from './backend.js';
export { readCatalog } from './catalog.js';
export { readClaudeTurn } from './claude/events.js';
export { readCodexTurn } from './codex/events.js';
export { codexSecretPaths } from './codex/secret-paths.js';
export { claudeHome, codexHome, parseAs } from './host-files.js';

const loaders: Record<BackendId, () => Promise<Backend>> = {
  claude: async () => (await import('./claude/backend.js')).askClaude,
  codex: async () => (await import('./codex/backend.js')).askCodex,
  api: async () => (await import('./api/backend.js')).askApi,
};

export const loadBackend = (via: BackendId): Promise<Backend> => loaders[via]();
