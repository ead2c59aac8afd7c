import { closest, distance } from 'fastest-levenshtein';
import { generalSettings } from './general.js';
import { guardSettings } from './guard.js';
import type { Setting } from './kinds.js';
import { leadSettings } from './lead.js';
import { reviewSettings } from './review.js';
import { runSettings } from './run.js';
import { watchSettings } from './watch.js';

/** Every config key. A mode's keys take their defaults from its rules, and import none of its code. */
export const settingsTable = {
  ...generalSettings,
  ...leadSettings,
  ...reviewSettings,
  ...runSettings,
  ...watchSettings,
  ...guardSettings,
};

export type SettingKey = keyof typeof settingsTable;
export type Settings = { readonly [Key in SettingKey]: (typeof settingsTable)[Key]['default'] };

export const settingKeys = Object.keys(settingsTable) as SettingKey[];
export const defaultSettings = Object.fromEntries(
  settingKeys.map((key) => [key, settingsTable[key].default]),
) as Settings;

export const isSettingKey = (key: string): key is SettingKey => Object.hasOwn(settingsTable, key);
export const isSettingGroup = (key: string): boolean =>
  settingKeys.some((known) => known.startsWith(`${key}.`));
export const settingOf = (key: SettingKey) => settingsTable[key] as Setting<unknown>;

/** The remedy for a key that does not exist. */
export function suggestKey(typed: string): string {
  const groups = settingKeys.map((key) => key.split('.').slice(0, -1).join('.')).filter(Boolean);
  const key = typed.slice(0, 100);
  const nearest = closest(key, [...settingKeys, ...groups]);
  return distance(key.toLowerCase(), nearest.toLowerCase()) <= 3
    ? `Did you mean "${nearest}"?`
    : '`advisor config get` lists the keys.';
}

/** What someone who may not widen gets by asking for `wanted`; undefined if it would widen. */
export function tightened(settings: Settings, key: SettingKey, wanted: unknown): unknown {
  const result = settingOf(key).tighten?.(settings[key], wanted);
  return Array.isArray(result) || result === wanted ? result : undefined;
}

/** Unless the user or the project has said, only an advisor in a pane, in plain sight, may. */
export const mayUseWeb = ({ web }: Settings, form: 'headless' | 'interactive'): boolean =>
  web ?? form === 'interactive';
