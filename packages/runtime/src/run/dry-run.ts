// Shows how a run would read its tasks, and which of them an earlier run has committed.
import type { Kit } from '../system/kit.js';
import { previewOf, renderTaskPreview } from '../tasks/account.js';
import { loadTasks } from '../tasks/load.js';
import { landedKeys } from './commits.js';

export async function dryRun(kit: Kit, sources: readonly string[]) {
  const [landed, list] = await Promise.all([landedKeys(kit, 'HEAD'), loadTasks(kit, sources)]);
  const preview = previewOf(list, new Set(landed.keys()));
  return { dryRun: true as const, ...preview, preview: renderTaskPreview(preview) };
}
