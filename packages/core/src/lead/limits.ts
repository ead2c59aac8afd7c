import type { Settings } from '../settings/table.js';
import { formatDollars, plural } from '../text.js';
import type { Spend } from '../usage.js';
import type { Lead, Limits } from './state.js';
import { commandToGoOn } from './step.js';

export const limitsOf = ({ limits }: Pick<Lead, 'limits'>, settings: Settings): Limits => ({
  turns: limits.turns ?? settings['lead.maxTurns'],
  hours: limits.hours ?? settings['lead.maxHours'],
  tokens: limits.tokens ?? settings['budget.run.tokens'],
  dollars: limits.dollars ?? settings['budget.run.dollars'],
});

export const limitNames = ['turns', 'hours', 'tokens', 'dollars'] as const;

export function formatLimit(name: keyof Limits, amount: number): string {
  if (name === 'hours') return `${amount} ${amount === 1 ? 'hour' : 'hours'}`;
  return name === 'dollars' ? formatDollars(amount) : plural(amount, name.slice(0, -1));
}

export const formatLimits = (limits: Limits): string =>
  limitNames.map((name) => formatLimit(name, limits[name])).join(', ');

/** The reason to hold, once the run has used up one of its limits. */
export function reachedLimit(lead: Lead, spend: Spend, now: Date) {
  const limits = lead.caps;
  const hours = (now.getTime() - Date.parse(lead.run?.since ?? lead.startedAt)) / 3_600_000;
  const used = { turns: lead.turns, hours, tokens: spend.tokens, dollars: spend.dollars };
  const name = limitNames.find(
    (it) => used[it] >= limits[it] && (used[it] > 0 || it !== 'dollars'),
  );
  if (!name) return undefined;
  return `The run has reached its limit of ${formatLimit(name, limits[name])}. To go on: ${commandToGoOn(lead)} --max-${name} N`;
}
