import type { HerdrRules } from './schema.js';
export declare const herdrRules: HerdrRules;
