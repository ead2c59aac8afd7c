import type { Settings } from '../../core/settings/index.js';
import type { Kit } from '../kit.js';
export declare function resolveFileArgument(kit: Kit, given: string): Promise<string>;
export declare function readAttachment(kit: Kit, settings: Settings, given: string): Promise<{
    path: string;
    text: string;
}>;
