import data from '../generated/lead.json' with { type: 'json' };
import type { Action, LeadRules } from './schema.js';

export const leadRules: LeadRules = data;

export const actionRules = { ...data.actions, ...data.listActions } as Record<
  Action,
  { needs: string[]; when: string }
>;
export const actionNames = Object.keys(actionRules) as Action[];
