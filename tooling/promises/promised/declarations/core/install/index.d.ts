import type { InstallRules } from './schema.js';
export declare const installRules: InstallRules;
