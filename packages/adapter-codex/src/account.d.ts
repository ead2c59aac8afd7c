import type { CatalogModel } from '@advisor-kit/core/pairing';
import { type Env, type Kit } from '@advisor-kit/runtime';
import type { Account } from '@advisor-kit/runtime/advisor/backend';
export declare function readCodexConfig(env: Env): Promise<Record<string, unknown>>;
export declare function readCodexAccount({ env }: Kit): Promise<Account>;
export declare function listModels(kit: Kit): Promise<CatalogModel[] | undefined>;
