import data from '../generated/consult.json' with { type: 'json' };
import type { ConsultRules } from './schema.js';

export const consultRules = data as ConsultRules;
