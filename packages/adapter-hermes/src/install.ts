import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Kit } from '@advisor-kit/runtime';
import {
  type Check,
  fileEdits,
  type InstallContext,
  type InstallPlan,
  jsonText,
  skillEdits,
} from '@advisor-kit/runtime/agents/adapter';
import type { HookRow } from '@advisor-kit/runtime/agents/hooks';
import { launcherEdits, launcherPath } from '@advisor-kit/runtime/agents/launchers';
import { turnReviewOff } from '@advisor-kit/runtime/review/control';
import { reviewIsOn } from '@advisor-kit/runtime/review/state';
import { describeReviewCaps } from '@advisor-kit/runtime/review/status';
import { configPath, hermesHome, host, plugin, pluginFolder, scopeOf } from './paths.js';
import { predecessorId } from './predecessor.js';
import {
  describeRoute,
  disablePredecessor,
  hasNewInstall,
  isListed,
  isTrusted,
  predecessorIsEnabled,
  readPlugins,
  readProfile,
  readStart,
  type Start,
  startFile,
  trustRemedy,
} from './profile.js';

function filesIn(folder: string): Record<string, string> {
  const files = readdirSync(folder, { withFileTypes: true }).filter((it) => it.isFile());
  const read = (name: string) => readFileSync(join(folder, name), 'utf8');
  return Object.fromEntries(files.map(({ name }) => [name, read(name)]));
}

/** An upgrade keeps what it finds, so that it undoes neither `/advisor on` nor `/advisor off`. */
async function planStart(
  kit: Kit,
  { askedFor = false, settings }: InstallContext,
  isInstalled: boolean,
) {
  const found = await readStart(hermesHome(kit));
  const caps = describeReviewCaps(settings).replace(/^/gm, '    ');
  if (isInstalled && !(askedFor && found?.review === false)) {
    const step = `Restart Hermes. Review stays on or off as it was: /advisor shows which.\n${caps}`;
    return { start: found, step };
  }
  const cost = "one call for each turn and two for a new blocker, on Hermes's own model and bill";
  const step = askedFor
    ? `Restart Hermes. Review is then on until you type /advisor off: ${cost}.\n${caps}`
    : `Restart Hermes. Review is off there until you type /advisor on. It then costs ${cost}.`;
  const start: Start = { version: 1, review: askedFor, at: kit.now().toISOString() };
  return { start, step };
}

export async function plan(
  kit: Kit,
  context: InstallContext,
  pluginSource: string,
  hooks: readonly HookRow[],
): Promise<InstallPlan> {
  const home = hermesHome(kit);
  const plugins = await readPlugins(home);
  const isInstalled =
    isListed(plugins, 'enabled', plugin) && existsSync(join(pluginFolder(home), 'plugin.yaml'));
  const { start, step } = await planStart(kit, context, isInstalled);
  const files = {
    // Written first: without it, the plugin takes being enabled for the user's "on".
    ...(start && { [startFile]: jsonText(start) }),
    ...filesIn(pluginSource),
    'launcher.json': jsonText({ version: 1, path: launcherPath(kit, host, 'advisor') }),
  };
  const at = ['plugins', 'enabled'];
  return {
    edits: [
      ...launcherEdits(kit, host, hooks),
      ...fileEdits(pluginFolder(home), files),
      ...skillEdits(join(home, 'skills'), context.skills, ['executor-advisor']),
      { kind: 'yaml', path: configPath(home), at, action: 'add', value: plugin },
    ],
    nextSteps: [step, ...(predecessorIsEnabled(plugins) ? [disablePredecessor] : [])],
  };
}

/** Its open notes stay, as they do whenever anyone but the user in Hermes turns review off. */
export async function uninstalled(kit: Kit): Promise<void> {
  await turnReviewOff({ ...kit, caller: 'agent' }, scopeOf(hermesHome(kit)));
}

const off = 'off until you type /advisor on';

function checkPlugin(plugins: unknown): Check {
  const name = 'plugin';
  if (isListed(plugins, 'disabled', plugin)) {
    const fix = `Run \`hermes plugins enable ${plugin}\`.`;
    return { name, state: 'fail', detail: 'is listed under plugins.disabled', fix };
  }
  if (!predecessorIsEnabled(plugins)) return { name, state: 'ok', detail: plugin };
  const detail = `the plugin "${predecessorId}" is enabled too`;
  return { name, state: 'warn', detail, fix: disablePredecessor };
}

async function checkReview(kit: Kit, home: string, plugins: unknown): Promise<Check> {
  const name = 'review';
  const profile = await readProfile(kit, home);
  const start = await readStart(home);
  if (!profile || hasNewInstall(profile, start)) {
    const isOff = start?.review === false;
    return { name, state: 'ok', detail: isOff ? off : 'starts with the next turn' };
  }
  if (!isTrusted(plugins, profile)) {
    const detail = `Hermes will refuse ${describeRoute(profile)}`;
    return { name, state: 'fail', detail, fix: trustRemedy(home, profile) };
  }
  const isOn = await reviewIsOn(kit, scopeOf(home));
  return { name, state: 'ok', detail: isOn ? `on, with ${describeRoute(profile)}` : off };
}

export async function checks(kit: Kit): Promise<Check[]> {
  const home = hermesHome(kit);
  const plugins = await readPlugins(home);
  return [checkPlugin(plugins), await checkReview(kit, home, plugins)];
}
