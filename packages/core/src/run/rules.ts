import data from '../generated/run.json' with { type: 'json' };
import type { RunRules } from './schema.js';

export const runRules: RunRules = data;
