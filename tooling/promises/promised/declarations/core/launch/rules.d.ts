import type { LaunchRules } from './schema.js';
export declare const launchRules: LaunchRules;
