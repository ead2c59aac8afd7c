import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type Kit, userHome } from '@advisor-kit/runtime';

export const host = 'hermes';

/** The plugin's id in Hermes's config. */
export const plugin = 'advisor-kit';

/** The home of the profile that `hermes` would start with. */
export function hermesHome({ env, cwd }: Pick<Kit, 'env' | 'cwd'>): string {
  if (env.HERMES_HOME?.trim()) return resolve(cwd, env.HERMES_HOME.trim());
  const root = join(userHome(env), '.hermes');
  const marker = join(root, 'active_profile');
  const active = existsSync(marker) ? readFileSync(marker, 'utf8').trim() : '';
  return /^[\w-]+$/.test(active) && active !== 'default' ? join(root, 'profiles', active) : root;
}

export const pluginFolder = (home: string): string => join(home, 'plugins', plugin);

export const configPath = (home: string): string => join(home, 'config.yaml');

/** Review is switched for a whole profile, in whichever folder Hermes works. */
export const scopeOf = (home: string): string =>
  `Hermes (${existsSync(home) ? realpathSync(home) : home})`;
