import { type SettingKey } from '../../core/settings/index.js';
import type { Kit } from '../kit.js';
export declare function requireSettingKey(key: string): SettingKey;
export declare function saveSetting(kit: Kit, key: SettingKey, typed?: string): Promise<unknown>;
