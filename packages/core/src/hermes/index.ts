import data from '../generated/hermes.json' with { type: 'json' };
import type { HermesRules } from './schema.js';

export const hermesRules: HermesRules = data;
