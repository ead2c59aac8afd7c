import data from '../generated/herdr.json' with { type: 'json' };
import type { HerdrRules } from './schema.js';

export const herdrRules: HerdrRules = data;
