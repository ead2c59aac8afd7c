import type { HermesRules } from './schema.js';
export declare const hermesRules: HermesRules;
