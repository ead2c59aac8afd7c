import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Kit } from '@advisor-kit/runtime';
import { fileEdits } from '@advisor-kit/runtime/agents/adapter';
import { launcherPath } from '@advisor-kit/runtime/agents/launchers';

/** Two levels up from this file, and from the chunk that it is bundled into. */
const shipped = fileURLToPath(new URL('../../plugin', import.meta.url));

/** Beside the launcher, where the plugin's script looks for it first. */
export const pluginFolder = (kit: Kit): string =>
  join(dirname(launcherPath(kit, 'herdr', 'advisor')), 'plugin');

export function pluginEdits(kit: Kit) {
  const files = readdirSync(shipped).map((name) => [
    name,
    readFileSync(join(shipped, name), 'utf8'),
  ]);
  return fileEdits(pluginFolder(kit), Object.fromEntries(files));
}
