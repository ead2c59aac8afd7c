import type { Kit } from '@advisor-kit/runtime';
import type { Check } from '@advisor-kit/runtime/adapter';
import { readConfig, valueAt } from '@advisor-kit/runtime/install';
import { hooks } from './hooks.js';
import { pluginId, settingsPath } from './places.js';

export async function checks(kit: Kit): Promise<Check[]> {
  const path = settingsPath(kit);
  const settings = await readConfig('json', path);
  const found: Check[] = [];
  if (valueAt(settings, ['enabledPlugins', pluginId]) === false) {
    const fix = `Run \`claude plugin enable ${pluginId}\`.`;
    found.push({ name: 'plugin', state: 'fail', detail: `is switched off in ${path}`, fix });
  }
  if (hooks.length > 0 && valueAt(settings, ['disableAllHooks']) === true) {
    const detail = 'are all switched off, so no lead, review or guard can run';
    found.push({
      name: 'hooks',
      state: 'warn',
      detail,
      fix: `Remove disableAllHooks from ${path}.`,
    });
  }
  return found;
}
