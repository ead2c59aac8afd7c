import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { badInput, oneLine, stoppedByRule } from '@advisor-kit/core';
import {
  defaultSettings,
  isSettingKey,
  type SettingKey,
  type Settings,
  suggestKey,
  tightened,
} from '@advisor-kit/core/settings';
import type { ConfigEntry } from './config-file.js';
import { readUserFile, writePrivateFile } from './files.js';
import { projectDenials, resolveFullPaths, userDenials } from './host-denials.js';
import { type Kit, userHome } from './kit.js';
import { withLock } from './lock.js';
import { projectRoot, realPath } from './project.js';

export const maxConfigBytes = 262_144;
export const projectFileName = '.advisor.yaml';

export const configPath = (kit: Pick<Kit, 'home'>): string => join(kit.home, 'config.yaml');

async function entriesOf(path: string): Promise<ConfigEntry[]> {
  const text = await readUserFile(path, maxConfigBytes);
  if (!text) return [];
  const { parseConfig } = await import('./config-file.js');
  return parseConfig(text, path).entries.filter(({ value }) => value !== undefined);
}

/** The paths that the user has denied, here or in a host, and that no worker can have added. */
export async function userDenyPaths(kit: Kit): Promise<string[]> {
  const { denyPaths } = await loadUserSettings(kit);
  return [...resolveFullPaths(kit, denyPaths), ...(await userDenials(kit))];
}

/** Every project file from the working folder up to the project's root. Each can only tighten. */
function projectFiles(folder: string, root = projectRoot(folder)): string[] {
  const above = folder === root ? [] : projectFiles(dirname(folder), root);
  const path = join(folder, projectFileName);
  return existsSync(path) ? [...above, path] : above;
}

/** The defaults with the user's own config, and nothing of any project. */
export async function loadUserSettings(kit: Pick<Kit, 'home'>): Promise<Settings> {
  const entries = await entriesOf(configPath(kit));
  return {
    ...defaultSettings,
    ...Object.fromEntries(entries.map(({ key, value }) => [key, value])),
  };
}

/** The name under `projects` of the project that holds `cwd`, whether it is there yet or not. */
function projectEntry({ projects }: Settings, { cwd, env }: Pick<Kit, 'cwd' | 'env'>): string {
  const root = realPath(projectRoot(cwd));
  const isRoot = (folder: string) =>
    realPath(folder.replace(/^~/, userHome(env)).replace(/(.)\/$/, '$1')) === root;
  return Object.keys(projects).find(isRoot) ?? root;
}

export async function loadSettings(
  kit: Pick<Kit, 'home' | 'cwd' | 'env' | 'warn'>,
): Promise<Settings> {
  let settings = await loadUserSettings(kit);
  for (const path of [configPath(kit), join(projectRoot(kit.cwd), projectFileName)]) {
    const misnamed = path.replace(/yaml$/, 'yml');
    if (existsSync(misnamed)) kit.warn(`${misnamed} is not read. Move its settings to ${path}.`);
  }
  if (Object.keys(settings.projects).length > 0)
    settings = { ...settings, ...settings.projects[projectEntry(settings, kit)] };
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
  const hosts = await Promise.all([userDenials(kit), projectDenials(kit)]);
  return {
    ...settings,
    denyPaths: [...resolveFullPaths(kit, settings.denyPaths), ...hosts.flat()],
  };
}

export function requireSettingKey(key: string): SettingKey {
  if (isSettingKey(key)) return key;
  throw badInput('unknown_key', `There is no setting "${oneLine(key, 80)}".`, suggestKey(key));
}

async function refuseWidening(kit: Kit, key: SettingKey, value: unknown): Promise<void> {
  if (kit.caller === 'user') return;
  if (isDeepStrictEqual(tightened(await loadUserSettings(kit), key, value), value)) return;
  throw stoppedByRule(
    'user_only',
    `This change to ${key} would widen what the advisor may do, and the command comes from an agent's shell.`,
    `Run it in your own terminal, or edit ${configPath(kit)}.`,
  );
}

/** Sets a key from typed text, or removes it, and keeps the file's comments and order. */
export async function saveSetting(kit: Kit, key: SettingKey, typed?: string): Promise<unknown> {
  const { editConfig, parseConfig, readTyped, readValue } = await import('./config-file.js');
  const raw = typed === undefined ? undefined : readTyped(key, typed);
  const value = raw === undefined ? defaultSettings[key] : readValue(key, raw);
  const path = configPath(kit);

  await withLock(kit, 'config', async () => {
    await refuseWidening(kit, key, value);
    const before = (await readUserFile(path, maxConfigBytes)) ?? '';
    const after = editConfig(before, path, key, raw);
    if (Buffer.byteLength(after) > maxConfigBytes) {
      throw badInput('file_too_large', `${path} would grow too large.`, 'Shorten the value.');
    }
    parseConfig(after, path);
    await writePrivateFile(path, before.includes('\r\n') ? after.replaceAll('\n', '\r\n') : after);
  });
  return value;
}

/** The same for `checks` or `setup` in this project alone. It is kept in the user's own config. */
export async function saveForProject(kit: Kit, key: SettingKey, typed?: string): Promise<unknown> {
  if (key !== 'checks' && key !== 'setup') {
    const remedy = `Leave out --project, or put a tighter value in the project's ${projectFileName}.`;
    throw badInput('bad_usage', 'Only checks and setup can be saved for one project.', remedy);
  }
  const { readTyped, readValue } = await import('./config-file.js');
  const settings = await loadUserSettings(kit);
  const name = projectEntry(settings, kit);
  const { [name]: old, ...others } = settings.projects;
  const value = typed === undefined ? undefined : readValue(key, readTyped(key, typed));
  const own = { ...old, [key]: value };
  const projects = own.checks || own.setup ? { ...others, [name]: own } : others;
  await saveSetting(kit, 'projects', JSON.stringify(projects));
  return value ?? settings[key];
}
