import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { storageRules } from '@advisor-kit/core/storage';
import type { Kit } from '../kit.js';
import { unlessMissing } from './files.js';
import { withLock } from './lock.js';

/** Deletes the state that nothing has written for longer than its kind is kept. */
export async function pruneState(kit: Kit): Promise<void> {
  for (const [kind, days] of Object.entries(storageRules.keptDays)) {
    const folder = join(kit.home, 'state', kind);
    for (const file of (await unlessMissing(readdir(folder))) ?? []) {
      const path = join(folder, file);
      // File times follow the machine's clock.
      const isOld = async () => {
        const written = (await unlessMissing(stat(path)))?.mtimeMs ?? Date.now();
        return Date.now() - written > days * 86_400_000;
      };
      if (!(await isOld())) continue;
      await withLock(kit, `${kind}/${file}`, async () => {
        if (await isOld()) await rm(path, { force: true });
      });
    }
  }
}
