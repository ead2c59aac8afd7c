import { leadSettings } from '../lead/settings.js';
import { reviewSettings } from '../review/settings.js';
import { generalSettings } from './general.js';

/** Every config key. A mode keeps its own keys in its own folder and adds them here. */
export const settingsTable = {
  ...generalSettings,
  ...leadSettings,
  ...reviewSettings,
};

export type SettingKey = keyof typeof settingsTable;
export type Settings = { readonly [Key in SettingKey]: (typeof settingsTable)[Key]['default'] };

export const settingKeys = Object.keys(settingsTable) as SettingKey[];
export const defaultSettings = Object.fromEntries(
  settingKeys.map((key) => [key, settingsTable[key].default]),
) as Settings;
