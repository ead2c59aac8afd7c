// The one bundle behind the commands, and behind every hook that has work to do.
import './no-jit.js';
import type { Kit } from '@advisor-kit/runtime';
import type { HookPayload } from '@advisor-kit/runtime/agents/hook-conditions';
import { createCliKit } from './adapters.js';
import { abortOnSignals, runCommandLine } from './command-line.js';
import type { Loader } from './require-cached.js';

// These are bundled into the CLI, because a user of one host needs an advisor from another, whose
// adapter they have not installed.
const backends = {
  claude: () => import('@advisor-kit/adapter-claude-code/backend'),
  codex: () => import('@advisor-kit/adapter-codex/backend'),
};
const loadVendor: Kit['loadVendor'] = async (id) => (await backends[id]()).vendor;

const execute = async (args: string[], kit: Kit) =>
  (await import('./execute.js')).execute(args, kit);

export const main = (args: string[], load: Loader) =>
  runCommandLine(args, load, (kit) => execute(args, { ...kit, loadVendor, execute }));

export async function hook(host: string, id: string, payload: HookPayload, load: Loader) {
  const kit = createCliKit({ signal: abortOnSignals(), json: true, loadVendor, execute }, load);
  await (await import('./run-hook.js')).runHook(kit, host, id, payload);
}
