import data from '../generated/hooks.json' with { type: 'json' };
import type { HookRules } from './schema.js';

export const hookRules: HookRules = data;
