// What the library is bundled from: the names in src/library.ts, with a kit that reaches Claude Code
// and Codex although no adapter is installed. The runtime itself imports no adapter.
import { createKit as createBareKit } from '../src/system/kit.js';

export * from '../src/library.js';

const backends = {
  claude: () => import('../../adapter-claude-code/src/backend.js'),
  codex: () => import('../../adapter-codex/src/backend.js'),
};

export const createKit: typeof createBareKit = (overrides) =>
  createBareKit({ loadVendor: async (id) => (await backends[id]()).vendor, ...overrides });
