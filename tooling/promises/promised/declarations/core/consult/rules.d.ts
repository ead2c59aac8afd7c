import type { ConsultRules } from './schema.js';
export declare const consultRules: ConsultRules;
