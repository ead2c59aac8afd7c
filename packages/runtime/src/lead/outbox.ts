import { advisorRules } from '@advisor-kit/core/rules/advisor';
import { leadRules } from '@advisor-kit/core/rules/lead';
import type { Message, StoredConversation } from './state.js';
import {
  addEvent,
  isActive,
  isLeading,
  proceed,
  type Step,
  startWaiting,
  waitsFor,
  withLead,
} from './step.js';
import { changeTask } from './tasks.js';

/**
 * `unsent`: certainly nothing was typed, so it is pending again. `dropped`: it is not wanted any
 * more, because the worker has moved on. `unconfirmed`: it may or may not have arrived, so it is
 * never sent again and the lead waits.
 */
export type Delivery = 'delivered' | 'unconfirmed' | 'dropped' | 'unsent';

/** The message as the worker gets it. */
export const withNotes = (message: Message): Message =>
  message.notes && message.from === 'lead'
    ? { ...message, text: `${message.text}\n\n${message.notes.text}` }
    : message;

/** The message that a driver may claim now. */
export function sendable({ message, lead, quiet }: StoredConversation): Message | undefined {
  if (message?.state !== 'pending') return undefined;
  const wanted = message.from === 'lead' ? isLeading(lead) : !isActive(lead) && !quiet;
  return wanted ? message : undefined;
}

export function claim(
  step: Step,
  id: string,
  by: { pid: number; birth: string },
  notes: Message['notes'],
): Message | undefined {
  const message = sendable(step.stored);
  if (message?.id !== id) return undefined;
  message.state = 'claimed';
  message.claim = { ...by, at: step.now.toISOString() };
  if (!message.bare) message.notes = notes;
  if (message.from === 'review' && notes) message.text = notes.text;
  return withNotes(message);
}

/** Counts the message once, at the first sign that it may have arrived. */
function countAsSent(step: Step, message: Message): void {
  const led = withLead(step);
  if (!led || message.from !== 'lead') return;
  led.lead.turns += 1;
  const task = led.lead.tasks.find(({ id }) => id === message.task);
  if (task?.status.kind === 'open') changeTask(led, task, { kind: 'active' });
}

const settlesFrom: Record<Delivery, Message['state'][]> = {
  delivered: ['claimed', 'unconfirmed'],
  unconfirmed: ['pending', 'claimed'],
  dropped: ['pending', 'claimed'],
  unsent: ['claimed'],
};

export function settle(step: Step, id: string, outcome: Delivery, reason?: string): void {
  const { stored } = step;
  const message = [stored.message, stored.previous].find((it) => it?.id === id);
  if (!message || !settlesFrom[outcome].includes(message.state)) return;
  if (outcome === 'unsent') {
    message.state = message.answered || message !== stored.message ? 'dropped' : 'pending';
    message.claim = undefined;
    message.notes = undefined;
    return;
  }
  if (outcome === 'delivered') countAsSent(step, message);
  message.state = outcome;
  const { text, notes } = withNotes(message);
  const data = { message: id, kind: message.kind, text, task: message.task, notes: notes?.ids };
  addEvent(step, `message_${outcome}`, reason ?? text, data);

  const led = withLead(step);
  if (!led || message.from !== 'lead') return;
  const { lead } = led;
  if (outcome === 'delivered' && lead.status.kind === 'waiting' && waitsFor(lead, 'undelivered')) {
    proceed(led, { cause: 'resumed', by: 'delivery' });
  } else if (outcome === 'unconfirmed' && isLeading(lead) && !message.answered) {
    startWaiting(led, { cause: 'undelivered', detail: reason });
  }
}

const squeezed = (text: string) => text.replace(/\s+/g, ' ').trim();
const entities: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" };
const unescaped = (text: string) =>
  text.replace(/&(lt|gt|amp|quot|apos);|&#(?:39|x27);/g, (_, name) => entities[name] ?? "'");

/** Hosts wrap what a hook says in tags or a heading, which a user who types "go" does not. */
function carries(prompt: string, message: Message): boolean {
  const seen = squeezed(unescaped(prompt));
  const sent = squeezed(unescaped(message.text));
  if (!message.bare) return seen.includes(sent.slice(0, 400));
  if (seen === sent) return true;
  const literal = sent.replace(/[^\w\s]/g, (sign) => (sign < '\x7f' ? `\\${sign}` : sign));
  const alone = new RegExp(`[>:\\]] ?${literal} ?(<|$)`);
  return /^(<[\w-]+[ >]|Stop hook)/.test(seen) && alone.test(seen);
}

/** The message, handed over and not yet answered, that this prompt carries. */
export const messageIn = (
  { message, previous }: StoredConversation,
  prompt: string,
): Message | undefined =>
  [message, previous].find((it) => it?.claim && !it.answered && carries(prompt, it));

const labels = [advisorRules.label, leadRules.label, leadRules.userLabel];

export const isOurs = (stored: StoredConversation | undefined, prompt: string): boolean =>
  labels.some((label) => prompt.includes(label)) ||
  (stored !== undefined && messageIn(stored, prompt) !== undefined);

/** Whether the worker is, as far as we know, in a turn that the kit started. */
export const inKitTurn = ({ message }: StoredConversation): boolean =>
  message?.claim !== undefined && message.state !== 'dropped' && !message.answered;
