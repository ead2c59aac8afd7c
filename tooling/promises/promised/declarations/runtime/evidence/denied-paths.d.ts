import type { Settings } from '../../core/settings/index.js';
export declare const deniedGlobs: (settings: Settings) => string[];
export declare function deniedMatcher(settings: Settings): (path: string) => boolean;
