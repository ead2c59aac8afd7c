// The backends that run a vendor's own program. Each lives in that program's adapter, and the kit
// loads it, so that the runtime depends on none of them.
import { withoutAgentMarks } from '@advisor-kit/core/launch';
import { type CatalogModel, type VendorId, vendors } from '@advisor-kit/core/pairing';
import { type Kit, userHome } from '../system/kit.js';
import { findProgram, runProcess } from '../system/process.js';
import type { Account, Backend } from './backend.js';

/** What an adapter's `backend.ts` exports as `vendor`. */
export interface Vendor {
  call: Backend;
  /** Whose provider, model and money the program uses, read from its own settings. */
  readAccount(kit: Kit): Promise<Account>;
  /** The visible models, best first. */
  listModels(kit: Kit): Promise<CatalogModel[]>;
}

export const loadVendor = async (kit: Kit, id: VendorId) =>
  (await kit.loadVendor?.(id)) as Vendor | undefined;

export const readAccount = async (kit: Kit, id: VendorId): Promise<Account> =>
  (await loadVendor(kit, id))?.readAccount(kit) ?? {};

/** Undefined when there is no readable catalog. */
export async function readCatalog(kit: Kit, id: VendorId): Promise<CatalogModel[] | undefined> {
  // A catalog only refines the built-in table, so no fault in it may stop a call.
  const models = await (await loadVendor(kit, id))?.listModels(kit).catch(() => undefined);
  return models?.length ? models : undefined;
}

/** Asks the program about itself. It runs away from the project, whose config could change the answer. */
export const queryProgram = (kit: Kit, id: VendorId, args: string[], unset: string[] = []) => {
  const without = Object.fromEntries(unset.map((name) => [name, undefined]));
  const env = { ...withoutAgentMarks(kit.env), ...without };
  const limits = { timeoutMs: 10_000, maxOutput: 16_000_000 };
  return runProcess(
    { ...kit, cwd: userHome(kit.env), env },
    findProgram(kit, id) ?? id,
    args,
    limits,
  );
};

/** The program exits with 0 when it has a log-in. */
export const askLoginStatus = (kit: Kit, id: VendorId, { declined }: Account) =>
  queryProgram(kit, id, vendors[id].loginStatus, declined);

/** True only on evidence. Where the settings show no log-in, one may lie in the system's keychain. */
export async function isLoggedOut(kit: Kit, id: VendorId, account: Account): Promise<boolean> {
  if (account.lacks) return true;
  if (account.payer || !findProgram(kit, id)) return false;
  const { stdout, stderr } = await askLoginStatus(kit, id, account);
  return /not logged in|"loggedIn": *false/i.test(stdout + stderr);
}
