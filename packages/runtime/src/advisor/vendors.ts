import { installRules } from '@advisor-kit/core/install/index';
import { withoutAgentMarks } from '@advisor-kit/core/launch';
import type { BackendId, CatalogModel } from '@advisor-kit/core/pairing';
import { launchRules } from '@advisor-kit/core/rules/launch';
import type { VendorId } from '@advisor-kit/core/schemas/models';
import { type Kit, userHome } from '../system/kit.js';
import { findProgram, runProcess } from '../system/process.js';
import type { Account, Backend } from './backend.js';

export type { FailureCode } from '@advisor-kit/core/schemas/failures';
export { readClaudeTurn } from '../../../adapter-claude-code/src/turn-reader.js';
export { codexSecretPaths } from '../../../adapter-codex/src/backend.js';
export { readCodexTurn } from '../../../adapter-codex/src/turn-reader.js';
export { claudeHome, codexHome, parseAs } from '../agents/host-files.js';
export { findProgram } from '../system/process.js';
export * from './backend.js';
export type { Failure } from './failures.js';

// Whose provider, model and money a vendor's program uses, read from its own settings.

export const readAccount = async (kit: Kit, vendor: VendorId): Promise<Account> =>
  vendor === 'claude'
    ? (await import('../../../adapter-claude-code/src/backend.js')).readClaudeAccount(kit)
    : (await import('../../../adapter-codex/src/account.js')).readCodexAccount(kit);

/** The program's own word on its log-in. It exits with 0 when it has one. */
export function askLoginStatus(kit: Kit, vendor: VendorId, { declined = [] }: Account) {
  const env = {
    ...withoutAgentMarks(kit.env),
    ...Object.fromEntries(declined.map((name) => [name, undefined])),
  };
  const outside = { ...kit, cwd: userHome(kit.env), env };
  return runProcess(outside, findProgram(kit, vendor) ?? vendor, installRules.loginStatus[vendor], {
    timeoutMs: launchRules.limits.catalogSeconds * 1000,
  });
}

/** True only on evidence. Where the settings show no log-in, one may lie in the system's keychain. */
export async function isLoggedOut(kit: Kit, vendor: VendorId, account: Account): Promise<boolean> {
  if (account.lacks) return true;
  if (account.payer || !findProgram(kit, vendor)) return false;
  const { stdout, stderr } = await askLoginStatus(kit, vendor, account);
  return /not logged in|"loggedIn": *false/i.test(stdout + stderr);
}

const readers = {
  claude: () => import('../../../adapter-claude-code/src/backend.js'),
  codex: () => import('../../../adapter-codex/src/account.js'),
};

/** The vendor's visible models, best first. Undefined when there is no readable catalog. */
export async function readCatalog(kit: Kit, vendor: VendorId): Promise<CatalogModel[] | undefined> {
  const { listModels } = await readers[vendor]();
  // A catalog only refines the built-in table, so no fault in it may stop a call.
  const models = await listModels(kit).catch(() => undefined);
  return models?.length ? models : undefined;
}

const loaders: Record<BackendId, () => Promise<Backend>> = {
  claude: async () => (await import('../../../adapter-claude-code/src/backend.js')).askClaude,
  codex: async () => (await import('../../../adapter-codex/src/backend.js')).askCodex,
  api: async () => (await import('./api-backend.js')).askApi,
};

export const loadBackend = (via: BackendId): Promise<Backend> => loaders[via]();
