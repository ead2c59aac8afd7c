import type { CatalogModel, VendorId } from '@advisor-kit/core/models';
import type { Kit } from '../../platform/kit.js';

const readers = {
  claude: () => import('./claude/catalog.js'),
  codex: () => import('./codex/catalog.js'),
};

/** The vendor's visible models, best first. Undefined when there is no readable catalog. */
export async function readCatalog(kit: Kit, vendor: VendorId): Promise<CatalogModel[] | undefined> {
  const { listModels } = await readers[vendor]();
  // A catalog only refines the built-in table, so no fault in it may stop a call.
  const models = await listModels(kit).catch(() => undefined);
  return models?.length ? models : undefined;
}
