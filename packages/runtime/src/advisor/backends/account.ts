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

/**
 * True only on evidence. A log-in may lie in the system's keychain, so where the settings show
 * none the program itself is asked.
 */
export async function isLoggedOut(kit: Kit, vendor: VendorId, account: Account): Promise<boolean> {
  if (account.lacks) return true;
  const program = findProgram(kit, vendor);
  if (account.payer || !program) return false;
  const outside = { ...kit, cwd: userHome(kit.env), env: withoutAgentMarks(kit.env) };
  const { stdout, stderr } = await runProcess(outside, program, installRules.loginStatus[vendor], {
    timeoutMs: launchRules.limits.catalogSeconds * 1000,
  });
  return /not logged in|"loggedIn": *false/i.test(stdout + stderr);
}
