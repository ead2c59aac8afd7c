import data from '../generated/guard.json' with { type: 'json' };
import type { GuardRules } from './schema.js';

export const guardRules = data as GuardRules;

/** Set for a session while it has a lead. */
export const guardMarker = 'guard';

/** An unguarded conversation's hook ends before it loads the judge. */
export const guardGates = [
  { marker: guardMarker, for: 'session_id' },
  { stored: 'guard-on' },
] as const;
