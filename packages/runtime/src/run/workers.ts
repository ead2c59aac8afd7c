// The agents that can be a run's worker.
import { acpIds } from '@advisor-kit/core/pairing';
import { acpPrograms } from '@advisor-kit/core/rules/acp-programs';
import type { WorkerAdapter } from '../agents/adapter.js';
import { installedAdapters } from '../agents/registry.js';
import type { Kit } from '../system/kit.js';

/** In the order in which a run looks for one. */
export async function workerAdapters(kit: Kit): Promise<WorkerAdapter[]> {
  const onAcp = acpIds.map((id) => ({
    ...acpPrograms[id],
    headless: async () => (await import('./acp-worker.js')).acpHost(id),
  }));
  return [...(await installedAdapters(kit)), ...onAcp];
}
