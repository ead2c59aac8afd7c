/** One is set for each lead until it ends. */
export const ledMarker = 'guard-led';

/** Set for a session whose last command was held. */
export const blockedMarker = 'guard-held';

/** While there is no lead and the guard is off, its hook ends before it loads the judge. */
export const guardGates = [{ marker: ledMarker }, { stored: 'guard-on' }] as const;
