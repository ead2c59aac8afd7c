// What the guard's hook entry and the installer need, without the code that judges.

/** How long the guard may take to judge a command. */
export const deadlineSeconds = 5;

/** What the host allows the hook. It must outlast the deadline, as a late answer runs the command. */
export const guardHookSeconds = 30;

/** One is set for each lead until it ends. */
export const ledMarker = 'guard-led';

/** Set for a session whose last command was blocked. */
export const blockedMarker = 'guard-held';

/** While there is no lead and the guard is off, its hook ends before it loads the judge. */
export const guardGates = [{ marker: ledMarker }, { stored: 'guard-on' }] as const;
