import { isDeepStrictEqual } from 'node:util';
import { badInput, oneLine, stoppedByRule } from '@advisor-kit/core';
import {
  defaultSettings,
  isSettingKey,
  type SettingKey,
  suggestKey,
  tightened,
} from '@advisor-kit/core/settings';
import { storageRules } from '@advisor-kit/core/storage';
import type { Kit } from '../kit.js';
import { readUserFile, writePrivateFile } from '../store/files.js';
import { withLock } from '../store/lock.js';
import { configPath, loadUserSettings } from './load.js';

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
  const { parseConfig, readValue } = await import('./parse.js');
  const { editConfig, readTyped } = await import('./edit.js');
  const raw = typed === undefined ? undefined : readTyped(key, typed);
  const value = raw === undefined ? defaultSettings[key] : readValue(key, raw);
  const path = configPath(kit);

  await withLock(kit, 'config', async () => {
    await refuseWidening(kit, key, value);
    const before = (await readUserFile(path, storageRules.configBytes)) ?? '';
    const after = editConfig(parseConfig(before, path), key, raw);
    if (Buffer.byteLength(after) > storageRules.configBytes) {
      throw badInput('file_too_large', `${path} would grow too large.`, 'Shorten the value.');
    }
    parseConfig(after, path);
    await writePrivateFile(path, before.includes('\r\n') ? after.replaceAll('\n', '\r\n') : after);
  });
  return value;
}
