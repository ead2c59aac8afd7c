import * as z from 'zod';

export const sessionName = z.string().regex(/^\w[\w.-]{0,63}$/, 'not the name of a Herdr session');

/** A pane id or an agent's name. */
export const target = z.string().trim().min(1).max(100);

export const session = sessionName.optional().describe("a Herdr session, if not this pane's");
export const ownPane = target.optional().describe('your own pane; HERDR_PANE_ID by default');
