import { hermesRules } from '@advisor-kit/core/hermes';
import type { Kit } from '@advisor-kit/runtime';
import type { Check } from '@advisor-kit/runtime/adapter';
import { reviewIsOn } from '@advisor-kit/runtime/review';
import {
  disablePredecessor,
  isListed,
  isTrusted,
  predecessorIsEnabled,
  readPlugins,
  trustRemedy,
} from './config.js';
import { hermesHome, scopeOf } from './places.js';
import { describeRoute, isBehind, readProfile } from './profile.js';
import { readStart } from './start.js';

const { plugin, predecessor } = hermesRules;
const off = 'off until you type /advisor on';

function checkPlugin(plugins: unknown): Check {
  const name = 'plugin';
  if (isListed(plugins, 'disabled', plugin)) {
    const fix = `Run \`hermes plugins enable ${plugin}\`.`;
    return { name, state: 'fail', detail: 'is listed under plugins.disabled', fix };
  }
  if (!predecessorIsEnabled(plugins)) return { name, state: 'ok', detail: plugin };
  const detail = `the plugin "${predecessor.plugin}" is enabled too`;
  return { name, state: 'warn', detail, fix: disablePredecessor };
}

async function checkReview(kit: Kit, home: string, plugins: unknown): Promise<Check> {
  const name = 'review';
  const profile = await readProfile(kit, home);
  const start = await readStart(home);
  if (!profile || isBehind(profile, start)) {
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
