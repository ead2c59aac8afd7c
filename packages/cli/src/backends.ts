// The Claude and Codex backends are bundled into the CLI, because a user of one host needs an advisor
// from another, whose adapter they have not installed. They are apart from `createCliKit` so that the
// small bundle of `advisor status` does without them.
import type { Kit } from '@advisor-kit/runtime/system/kit';

const backends = {
  claude: () => import('@advisor-kit/adapter-claude-code/backend'),
  codex: () => import('@advisor-kit/adapter-codex/backend'),
};

export const loadVendor: Kit['loadVendor'] = async (id) => (await backends[id]()).vendor;
