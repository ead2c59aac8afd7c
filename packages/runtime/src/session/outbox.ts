// What waits to be said in a conversation: the message for the worker, and the notices for the user.
import type { Conversation } from '@advisor-kit/core/turn';
import { claim, type Delivery, sendable, settle, withNotes } from '../lead/outbox.js';
import type { Lead, Message } from '../lead/state.js';
import { isActive, waitsFor } from '../lead/step.js';
import { describeStatus } from '../lead/wording.js';
import { markDelivered, pendingNotes } from '../review/outbox.js';
import type { Kit } from '../system/kit.js';
import { identifyProcess } from '../system/lock.js';
import { changeNotices, readNotices } from '../system/notices.js';
import { changeConversation } from './change.js';
import { type DriverOptions, isLedElsewhere } from './events.js';
import { readConversation } from './store.js';

/**
 * Call this before the first keystroke, and send the text that it returns: review's notes join a
 * labelled message here. Undefined means that the message went stale or another process has it.
 */
export async function claimMessage(
  kit: Kit,
  conversation: Conversation,
  id: string,
): Promise<Message | undefined> {
  const stored = await readConversation(kit, conversation);
  const message = stored && sendable(stored);
  if (message?.id !== id || kit.signal.aborted) return undefined;
  const startsTurn = message.from === 'review';
  const notes = message.bare ? undefined : await pendingNotes(kit, conversation, { startsTurn });
  const { result } = await changeConversation(kit, conversation, (step) => {
    if (notes || !startsTurn) return claim(step, id, identifyProcess(), notes);
    settle(step, id, 'dropped');
    return undefined;
  });
  return result;
}

/** Says how a message fared. Safe to repeat. `reason` is shown to the user. */
export async function settleMessage(
  kit: Kit,
  conversation: Conversation,
  id: string,
  outcome: Delivery,
  reason?: string,
): Promise<void> {
  await changeConversation(kit, conversation, (step) => settle(step, id, outcome, reason));
}

/** Notes that may start no turn of their own travel with the user's prompt. This claims them. */
export async function notesForPrompt(kit: Kit, conversation: Conversation) {
  const along = { startsTurn: false };
  const notes = await pendingNotes(kit, conversation, along);
  const claimed = notes && (await markDelivered(kit, conversation, notes.ids, along));
  return claimed?.length ? notes?.text : undefined;
}

export interface Offer {
  /** Of the message and of the notes in it. */
  ids: string[];
  text: string;
  /** Otherwise it can only join a prompt of the user's. */
  mayStartTurn: boolean;
  /** A step of the lead's is void once the user speaks. */
  needsOwnTurn?: boolean;
}

/**
 * What waits for the worker, unclaimed, for a host that takes it in its own time and says so
 * afterwards. Such a host has to remember the ids, so that it takes nothing twice.
 */
export async function offerMessage(
  kit: Kit,
  conversation: Conversation,
  options: DriverOptions,
): Promise<Offer | undefined> {
  const stored = await readConversation(kit, conversation);
  const message = stored && !isLedElsewhere(stored, options) ? sendable(stored) : undefined;
  const startsTurn = message?.from === 'review';
  const notes = message?.bare ? undefined : await pendingNotes(kit, conversation, { startsTurn });
  const ids = [...(message ? [message.id] : []), ...(notes?.ids ?? [])];
  if (message?.from === 'lead') {
    const { text } = withNotes({ ...message, notes });
    return { ids, text, mayStartTurn: true, needsOwnTurn: true };
  }
  if (message && notes) return { ids, text: notes.text, mayStartTurn: true };
  const along = message ? await pendingNotes(kit, conversation, { startsTurn: false }) : notes;
  return along && { ...along, mayStartTurn: false };
}

/** The host has taken an offer, as a turn of its own or along with a prompt. Safe to repeat. */
export async function confirmOffer(
  kit: Kit,
  conversation: Conversation,
  { ids, startsTurn }: { ids: string[]; startsTurn: boolean },
): Promise<void> {
  const message = (await readConversation(kit, conversation))?.message;
  await markDelivered(kit, conversation, ids, {
    startsTurn: startsTurn && message?.from !== 'lead',
  });
  if (!message || !ids.includes(message.id)) return;
  await changeConversation(kit, conversation, (step) => {
    claim(step, message.id, identifyProcess(), undefined);
    settle(step, message.id, 'delivered');
  });
}

const headlines = {
  waiting: 'The lead is waiting.',
  paused: 'The lead is paused.',
  done: 'The lead is done.',
  stopped: 'The lead has stopped.',
};

/** Another driver's lead is shown by that driver. */
function standingOf(lead: Lead | undefined, { driver }: DriverOptions): string | undefined {
  if (lead?.driver.kind !== driver || lead.status.kind === 'leading') return undefined;
  // Whoever can read it has reopened the conversation.
  if (lead.status.kind === 'waiting' && waitsFor(lead, 'closed')) return undefined;
  return `${headlines[lead.status.kind]} ${describeStatus(lead)}`;
}

async function look(kit: Kit, conversation: Conversation, options: DriverOptions) {
  const lead = (await readConversation(kit, conversation))?.lead;
  return { lead, standing: standingOf(lead, options), told: await readNotices(kit, conversation) };
}

export async function hasNotices(kit: Kit, conversation: Conversation, options: DriverOptions) {
  const { standing, told } = await look(kit, conversation, options);
  return told.lines.length > 0 || (standing !== undefined && standing !== told.standing);
}

/** Each thing once. With `remind`, a lead that still waits for the user says so again. */
export async function takeNotices(
  kit: Kit,
  conversation: Conversation,
  { remind = false, ...options }: DriverOptions & { remind?: boolean },
): Promise<string[]> {
  const { lead, standing, told } = await look(kit, conversation, options);
  const before =
    told.lines.length > 0 || told.standing !== standing
      ? await changeNotices(kit, conversation, () => ({ lines: [], standing }))
      : told;
  const isDue = standing !== before.standing || (remind && isActive(lead));
  return [...before.lines, ...(standing && isDue ? [standing] : [])];
}
