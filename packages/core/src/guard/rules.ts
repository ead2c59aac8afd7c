import data from '../generated/guard.json' with { type: 'json' };
import type { GuardRules } from './schema.js';

export const guardRules = data as GuardRules;

/** One is set for each lead until it ends. */
export const ledMarker = 'guard-led';

/** Set for a session whose last command was held. */
export const heldMarker = 'guard-held';

/** While there is no lead and the guard is off, its hook ends before it loads the judge. */
export const guardGates = [{ marker: ledMarker }, { stored: 'guard-on' }] as const;
