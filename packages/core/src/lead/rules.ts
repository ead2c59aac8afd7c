import { leadRules } from '../generated/lead.js';
import type { Action } from '../schemas/lead.js';

export const actionRules = { ...leadRules.actions, ...leadRules.listActions } as Record<
  Action,
  { needs: string[]; when: string }
>;
export const actionNames = Object.keys(actionRules) as Action[];
