import type { Setting } from './kinds.js';
import { type SettingKey, type Settings } from './table.js';
export declare const isSettingKey: (key: string) => key is SettingKey;
export declare const isSettingGroup: (key: string) => boolean;
export declare const settingOf: (key: SettingKey) => Setting<unknown>;
export declare function suggestKey(typed: string): string;
export declare function tightened(settings: Settings, key: SettingKey, wanted: unknown): unknown;
export declare const mayUseWeb: ({ web }: Settings, form: 'headless' | 'interactive') => boolean;
