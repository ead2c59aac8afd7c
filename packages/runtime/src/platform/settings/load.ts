import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { defaultSettings, type Settings, tightened } from '@advisor-kit/core/settings';
import { storageRules } from '@advisor-kit/core/storage';
import type { Kit } from '../kit.js';
import { projectRoot } from '../project.js';
import { readUserFile } from '../store/files.js';
import type { ConfigEntry } from './parse.js';

const projectFileName = '.advisor.yaml';

export const configPath = (kit: Pick<Kit, 'home'>): string => join(kit.home, 'config.yaml');

async function entriesOf(path: string): Promise<ConfigEntry[]> {
  const text = await readUserFile(path, storageRules.configBytes);
  if (!text) return [];
  const { parseConfig } = await import('./parse.js');
  return parseConfig(text, path).entries.filter(({ value }) => value !== undefined);
}

/** Every project file from the working folder up to the project's root. Each can only tighten. */
function projectFiles(cwd: string): string[] {
  const root = projectRoot(cwd);
  const folders = [cwd];
  for (let folder = cwd; folder !== root; folder = dirname(folder)) folders.push(dirname(folder));
  return folders
    .reverse()
    .map((folder) => join(folder, projectFileName))
    .filter((path) => existsSync(path));
}

/** The defaults with the user's own config, and nothing of any project. */
export async function loadUserSettings(kit: Pick<Kit, 'home'>): Promise<Settings> {
  const entries = await entriesOf(configPath(kit));
  return {
    ...defaultSettings,
    ...Object.fromEntries(entries.map(({ key, value }) => [key, value])),
  };
}

export async function loadSettings(kit: Pick<Kit, 'home' | 'cwd' | 'warn'>): Promise<Settings> {
  let settings = await loadUserSettings(kit);
  for (const path of projectFiles(kit.cwd)) {
    for (const { key, value, where } of await entriesOf(path)) {
      const allowed = tightened(settings, key, value);
      if (allowed !== undefined) settings = { ...settings, [key]: allowed };
      else {
        kit.warn(
          `${where}: ${key} is ignored, because a project file can only tighten. Set it with \`advisor config set\` if you want it.`,
        );
      }
    }
  }
  return settings;
}
