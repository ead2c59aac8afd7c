import { type Settings } from '../../core/settings/index.js';
import type { Kit } from '../kit.js';
export declare const configPath: (kit: Pick<Kit, 'home'>) => string;
export declare function loadUserSettings(kit: Pick<Kit, 'home'>): Promise<Settings>;
export declare function loadSettings(kit: Pick<Kit, 'home' | 'cwd' | 'warn'>): Promise<Settings>;
