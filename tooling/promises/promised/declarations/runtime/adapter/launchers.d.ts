import type { Kit } from '../kit.js';
import type { HookRow } from './hooks.js';
import type { FileEdit } from './plan.js';
export declare const shellQuote: (text: string) => string;
export declare const launcherPath: (kit: Pick<Kit, 'home'>, host: string, name: 'advisor' | 'hook') => string;
export declare const probeHook: HookRow;
export declare function launcherEdits(kit: Kit, host: string, rows?: readonly HookRow[]): FileEdit[];
