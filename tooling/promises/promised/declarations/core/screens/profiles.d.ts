import type { ScreenProfile, ScreenRules } from './schema.js';
export declare const screenRules: ScreenRules;
export declare const profiledKinds: string[];
export declare const screenProfile: (kind: string) => ScreenProfile | undefined;
export declare function patternOf(source: string): RegExp;
export declare const matchesAny: (sources: readonly string[], text: string) => boolean;
