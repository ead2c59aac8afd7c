import { join } from 'node:path';
import { installRules } from '@advisor-kit/core/install';
import type { Kit } from '@advisor-kit/runtime';
import type { Check } from '@advisor-kit/runtime/adapter';
import { readConfig, valueAt } from '@advisor-kit/runtime/install';
import { geminiHome } from './places.js';

const { serverName } = installRules;
const listAt = (config: unknown, at: string[]) => [valueAt(config, at) ?? []].flat().map(String);

async function checkExtension({ env, cwd }: Kit): Promise<Check[]> {
  const path = join(geminiHome(env), 'extensions/extension-enablement.json');
  // Each rule is a folder. `!` before it disables, `*` after it takes in subfolders, the last wins.
  const rule = listAt(await readConfig('json', path), [serverName, 'overrides']).findLast((it) => {
    const folder = it.replace(/^!|\*$/g, '');
    return it.endsWith('*') ? `${cwd}/`.startsWith(folder) : `${cwd}/` === folder;
  });
  if (!rule?.startsWith('!')) return [];
  const fix = `Run \`gemini extensions enable ${serverName}\`.`;
  return [{ name: 'extension', state: 'fail', detail: `is switched off in ${cwd}`, fix }];
}

async function checkHooks({ env }: Kit): Promise<Check[]> {
  const path = join(geminiHome(env), 'settings.json');
  const settings = await readConfig('json', path);
  const detail = 'are switched off, so no lead, review or guard can run';
  const off = (fix: string): Check[] => [{ name: 'hooks', state: 'warn', detail, fix }];
  if (valueAt(settings, ['hooksConfig', 'enabled']) === false) {
    return off(`Remove hooksConfig.enabled from ${path}.`);
  }
  return listAt(settings, ['hooksConfig', 'disabled']).includes(serverName)
    ? off(`Remove ${serverName} from hooksConfig.disabled in ${path}.`)
    : [];
}

export const checks = async (kit: Kit): Promise<Check[]> => [
  ...(await checkExtension(kit)),
  ...(await checkHooks(kit)),
];
