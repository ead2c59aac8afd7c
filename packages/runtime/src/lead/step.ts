import { formatDollars, oneLine, plural, type Spend } from '@advisor-kit/core';
import { leadRules } from '@advisor-kit/core/rules/lead';
import type { Settings } from '@advisor-kit/core/settings';
import type { LeadEvent, LeadEventArguments } from '../system/events.js';
import type { Lead, Limits, Message, NewHold, StoredConversation } from './state.js';

// A step edits a private copy of the stored state and lists what happened. The runtime stores the
// copy in one write, then journals the events.

export interface Step {
  stored: StoredConversation;
  now: Date;
  events: LeadEvent[];
}

export type LeadStep = Step & { lead: Lead };

export const isActive = (lead: Pick<Lead, 'state'> | undefined): boolean =>
  lead !== undefined && lead.state !== 'done' && lead.state !== 'stopped';

/** The step with its lead, unless there is none or it has ended. */
export function withLead(step: Step): LeadStep | undefined {
  const { lead } = step.stored;
  return lead && isActive(lead) ? { ...step, lead } : undefined;
}

/** What the user types to get a lead moving again. A run needs its process back. */
export const resumeCommand = ({ run }: Pick<Lead, 'run'>): string =>
  run ? 'advisor run --resume' : 'advisor lead resume';

export function addEvent(step: Step, ...[event, text, data]: LeadEventArguments): void {
  step.events.push({ event, text, data } as LeadEvent);
}

export const minutesAfter = (now: Date, minutes: number): string =>
  new Date(now.getTime() + minutes * 60_000).toISOString();

export function dropPending(step: Step, reason: string): void {
  const { message } = step.stored;
  if (message?.state !== 'pending') return;
  message.state = 'dropped';
  addEvent(step, 'message_dropped', reason, { message: message.id, text: message.text });
}

type Outgoing = Pick<Message, 'text'> & Partial<Pick<Message, 'kind' | 'bare' | 'task' | 'from'>>;

export function enqueue(step: Step, outgoing: Outgoing): void {
  const { stored } = step;
  dropPending(step, 'A newer message replaced it.');
  if (stored.message && stored.message.state !== 'dropped') stored.previous = stored.message;
  stored.messages += 1;
  stored.message = {
    id: `m${stored.messages}`,
    kind: 'text',
    bare: false,
    from: 'lead',
    state: 'pending',
    at: step.now.toISOString(),
    ...outgoing,
  };
}

/** Words of the kit's own, as opposed to the advisor's. */
export function tell(step: Step, paragraphs: (string | undefined)[], task?: number): void {
  enqueue(step, { text: [leadRules.label, ...paragraphs].filter(Boolean).join('\n\n'), task });
}

export function hold(step: LeadStep, why: NewHold): void {
  Object.assign(step.lead, { state: 'held', reason: why.reason, hold: why });
  addEvent(step, 'hold', why.reason, why);
}

export function goOn(step: LeadStep, reason: string): void {
  const { lead } = step;
  if (lead.state !== 'leading') addEvent(step, 'resumed', reason, { cause: lead.hold?.cause });
  Object.assign(lead, { state: 'leading', reason, hold: undefined, pausedBy: undefined });
}

export function end(step: LeadStep, state: 'done' | 'stopped', reason: string): void {
  const { lead } = step;
  dropPending(step, `The lead is ${state}.`);
  lead.epoch += 1;
  const endedAt = step.now.toISOString();
  Object.assign(lead, { state, reason, endedAt, hold: undefined, open: undefined });
  addEvent(step, state, reason, { turns: lead.turns, answers: lead.nothingLeft });
}

export function remember(step: LeadStep, decision: Omit<Lead['decisions'][number], 'at'>): void {
  const { action, text, reason } = decision;
  const { limits } = leadRules;
  const short = { action, reason, text: text && oneLine(text, limits.reason) };
  step.lead.decisions = [...step.lead.decisions, { at: step.now.toISOString(), ...short }].slice(
    -limits.rememberedDecisions,
  );
}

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
  return `The run has reached its limit of ${formatLimit(name, limits[name])}. To go on: ${resumeCommand(lead)} --max-${name} N`;
}
