import type { Kit } from '@advisor-kit/runtime';
import type { Adapter, InstallPlan } from '@advisor-kit/runtime/agents/adapter';
import { loadUserSettings } from '@advisor-kit/runtime/system/settings';
import { version } from '../version.js';

/** The adapter's plan, with the skills as the user's settings render them. */
export async function planFor(kit: Kit, adapter: Adapter, isNamed = false): Promise<InstallPlan> {
  const { renderSkills } = await import('@advisor-kit/generator');
  // An install serves every project, so the one that it is run from has no say.
  const settings = await loadUserSettings(kit);
  const askedFor = isNamed && kit.caller === 'user';
  return adapter.plan(kit, { skills: renderSkills({ settings }), settings, version, askedFor });
}
