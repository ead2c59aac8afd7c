// A step edits a private copy of the stored state and lists what happened. The session stores the
// copy in one write, then journals the events. Every change of the lead's status is made here.

import { describeError, isAdvisorError } from '@advisor-kit/core';
import { leadRules } from '@advisor-kit/core/rules/lead';
import type { LeadEvent, LeadEventArguments } from '../system/events.js';
import type {
  Activity,
  Caller,
  Ending,
  Lead,
  Message,
  PauseCause,
  StoredConversation,
  Wait,
} from './state.js';
import { codeOf, describeActivity, describePause, describeStatus, holdOf } from './wording.js';

export interface Step {
  stored: StoredConversation;
  now: Date;
  events: LeadEvent[];
}

export type LeadStep = Step & { lead: Lead };

/** Whether a stored lead, or a view of one, has not ended. */
export function isActive(lead: Pick<Lead, 'status'> | { state: string } | undefined): boolean {
  const state = lead && ('status' in lead ? lead.status.kind : lead.state);
  return state !== undefined && state !== 'done' && state !== 'stopped';
}

export const isLeading = (lead: Lead | undefined): boolean => lead?.status.kind === 'leading';

/** What the lead waits for, whether or not it is paused as well. */
export const waitOf = (lead: Lead | undefined): Wait | undefined =>
  lead && 'wait' in lead.status ? lead.status.wait : undefined;

/** The documented codes that the lead's own logic asks about. */
type WaitCode =
  | 'advisor'
  | 'advisor_quota'
  | 'blocked'
  | 'closed'
  | 'dialog'
  | 'guard'
  | 'limit'
  | 'parked'
  | 'risk'
  | 'same_failure'
  | 'task_file'
  | 'undelivered';

export function waitsFor(lead: Lead | undefined, ...codes: WaitCode[]): boolean {
  const wait = waitOf(lead);
  return wait !== undefined && codes.some((code) => code === codeOf(wait));
}

/** When the lead goes on by itself, if it does. */
export const waitsUntil = ({ status }: Lead): string | undefined =>
  status.kind === 'waiting' && 'until' in status.wait ? status.wait.until : undefined;

/** The step with its lead, unless there is none or it has ended. */
export function withLead(step: Step): LeadStep | undefined {
  const { lead } = step.stored;
  return lead && isActive(lead) ? { ...step, lead } : undefined;
}

export function addEvent(step: Step, ...[event, text, data]: LeadEventArguments): void {
  step.events.push({ event, text, data } as LeadEvent);
}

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

export function startWaiting(step: LeadStep, wait: Wait): void {
  step.lead.status = { kind: 'waiting', wait };
  const hold = holdOf(step.lead, wait);
  addEvent(step, 'hold', hold.reason, { ...hold });
}

/** Ends a wait or a pause, if there is one. */
export function proceed(step: LeadStep, activity: Activity): void {
  const { lead } = step;
  const wait = waitOf(lead);
  if (!isLeading(lead)) {
    addEvent(step, 'resumed', describeActivity(lead, activity), { cause: wait && codeOf(wait) });
  }
  lead.status = { kind: 'leading', activity };
}

/** What the lead waited for is over. A paused lead stays paused. */
export function endWait(step: LeadStep, by: 'turn' | 'driver'): void {
  const { status } = step.lead;
  if (status.kind === 'paused') status.wait = undefined;
  else proceed(step, { cause: 'resumed', by });
}

/** The pending message and the open turn stay, for `resume`. */
export function pause(step: LeadStep, by: Caller, why: PauseCause): void {
  const { lead } = step;
  if (lead.status.kind === 'paused') {
    if (by === 'user') lead.status.by = by;
    return;
  }
  lead.epoch += 1;
  lead.status = { kind: 'paused', by, why, wait: waitOf(lead) };
  addEvent(step, 'paused', describePause(why), { by });
}

/** Makes a step in flight stale, and forgets what it was about. */
export function cancelStep(lead: Lead): void {
  lead.epoch += 1;
  lead.openTurn = undefined;
  lead.riskCheck = undefined;
}

export function end(step: LeadStep, kind: 'done' | 'stopped', why: Ending): void {
  const { lead } = step;
  dropPending(step, `The lead is ${kind}.`);
  cancelStep(lead);
  lead.status = { kind, at: step.now.toISOString(), why };
  const { turns, progress } = lead;
  addEvent(step, kind, describeStatus(lead), { turns, answers: progress.nothingLeft });
}

/** The wait for an error. One that is not ours gets this code and heading. */
export const errorWait = (error: unknown, code: string, heading: string) =>
  ({
    cause: 'stated',
    code: isAdvisorError(error) ? error.code : code,
    text: isAdvisorError(error) ? describeError(error) : `${heading}: ${describeError(error)}`,
  }) as const;

/** Far enough that no step or message of a lost file can be taken for a new one. */
const pastAnyLost = 1_000_000;

/** A backup in place of a damaged conversation. What was under way is unknown, so it is dropped. */
export function restored(backup: StoredConversation, now: Date): StoredConversation {
  const { message: _, previous: __, ...stored } = structuredClone(backup);
  stored.messages += pastAnyLost;
  const step = withLead({ stored, now, events: [] });
  if (!step) return stored;
  cancelStep(step.lead);
  step.lead.epoch += pastAnyLost;
  if (isLeading(step.lead)) {
    startWaiting(step, { cause: 'damaged_state', until: now.toISOString() });
  }
  return stored;
}
