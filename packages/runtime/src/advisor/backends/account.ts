// Whose provider, model and money a vendor's program uses, read from its own settings.
import { installRules } from '@advisor-kit/core/install';
import { launchRules, withoutAgentMarks } from '@advisor-kit/core/launch';
import type { VendorId } from '@advisor-kit/core/models';
import { type Kit, userHome } from '../../platform/kit.js';
import { findProgram, runProcess } from '../../platform/process/index.js';
import type { Account } from './backend.js';

export const readAccount = async (kit: Kit, vendor: VendorId): Promise<Account> =>
  vendor === 'claude'
    ? (await import('./claude/account.js')).readClaudeAccount(kit)
    : (await import('./codex/account.js')).readCodexAccount(kit);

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
