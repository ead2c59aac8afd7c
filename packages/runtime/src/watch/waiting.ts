// Apart from the turn's log, which would bring the watch's rules into the small bundle of `status`.
import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { markerFolder } from '../agents/hook-conditions.js';
import { unlessMissing } from '../system/files.js';
import type { Kit } from '../system/kit.js';

/** A host that was killed never says that its prompt is gone. */
const shownMs = 86_400_000;

/** The prompts at which a worker waits under review alone. */
export async function openPrompts(kit: Kit): Promise<{ since: string; text: string }[]> {
  const folder = markerFolder(kit.home, 'watch');
  const found = [];
  for (const log of (await unlessMissing(readdir(folder, { withFileTypes: true }))) ?? []) {
    const path = join(folder, log.name, 'waiting.');
    const stats = log.isDirectory() && (await unlessMissing(stat(path)));
    if (!stats || Date.now() - stats.mtimeMs > shownMs) continue;
    const text = await unlessMissing(readFile(path, 'utf8'));
    if (text) found.push({ since: stats.mtime.toISOString(), text });
  }
  return found;
}
