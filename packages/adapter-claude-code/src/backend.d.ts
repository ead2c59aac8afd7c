import { type CatalogModel } from '@advisor-kit/core/pairing';
import { type Kit } from '@advisor-kit/runtime';
import type { Account } from '@advisor-kit/runtime/advisor/backend';
/** Follows the order in which Claude Code itself picks a credential. */
export declare function readClaudeAccount(kit: Kit): Promise<Account>;
export declare function listModels(kit: Kit): Promise<CatalogModel[] | undefined>;
export declare const askClaude: import("@advisor-kit/runtime/advisor/backend").Backend;
