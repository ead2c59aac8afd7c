import { generalSettings } from './general.js';
import { leadSettings } from './lead.js';
import { reviewSettings } from './review.js';

/** Every config key. A mode's keys take their defaults from its rules, and import none of its code. */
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
