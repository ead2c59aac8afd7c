import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { hermesRules } from '@advisor-kit/core/hermes';
import type { Kit } from '@advisor-kit/runtime';
import {
  fileEdits,
  type InstallContext,
  type InstallPlan,
  jsonText,
  launcherEdits,
  launcherPath,
} from '@advisor-kit/runtime/adapter';
import { describeReviewCaps } from '@advisor-kit/runtime/review';
import { disablePredecessor, predecessorIsEnabled, readPlugins } from './config.js';
import { configPath, hermesHome, host } from './places.js';

async function filesIn(folder: string): Promise<Record<string, string>> {
  const entries = await readdir(folder, { withFileTypes: true });
  const read = async ({ name }: { name: string }) => [
    name,
    await readFile(join(folder, name), 'utf8'),
  ];
  return Object.fromEntries(await Promise.all(entries.filter((it) => it.isFile()).map(read)));
}

export async function plan(
  kit: Kit,
  { settings }: InstallContext,
  pluginSource: string,
): Promise<InstallPlan> {
  const home = hermesHome(kit);
  const { plugin } = hermesRules;
  const launcher = jsonText({ version: 1, path: launcherPath(kit, host, 'advisor') });
  const files = { ...(await filesIn(pluginSource)), 'launcher.json': launcher };
  const at = ['plugins', 'enabled'];
  return {
    edits: [
      ...launcherEdits(kit, host),
      ...fileEdits(join(home, 'plugins', plugin), files),
      { kind: 'yaml', path: configPath(home), at, action: 'add', value: plugin },
    ],
    nextSteps: [
      `Restart Hermes. From then on each turn is reviewed, through Hermes's own model and bill, until you type /advisor off.\n${describeReviewCaps(settings)}`,
      ...(predecessorIsEnabled(await readPlugins(home)) ? [disablePredecessor] : []),
    ],
  };
}
