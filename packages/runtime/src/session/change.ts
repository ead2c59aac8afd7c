import { isDeepStrictEqual } from 'node:util';
import type { Conversation } from '@advisor-kit/core/turn';
import { clearMarker, hasMarker, setMarker } from '../agents/markers.js';
import { ledMarker } from '../guard/markers.js';
import { notify } from '../lead/notify.js';
import type { StoredConversation } from '../lead/state.js';
import { isActive, type LeadStep, type Step, withLead } from '../lead/step.js';
import { restoredNotice } from '../lead/wording.js';
import { markDelivered } from '../review/outbox.js';
import type { LeadEvent } from '../system/events.js';
import { record } from '../system/journal.js';
import type { Kit } from '../system/kit.js';
import {
  backups,
  conversations,
  emptyConversation,
  keyOf,
  readBackup,
  unknownHost,
} from './store.js';

const handedOver = (stored: StoredConversation | undefined) =>
  [stored?.message, stored?.previous].flatMap((message) =>
    message?.state === 'delivered' || message?.state === 'unconfirmed' ? [message] : [],
  );

const isMilestone = ({ event }: LeadEvent) => !/^(?:turn$|decision$|message_)/.test(event);

export async function backUp(kit: Kit, stored: StoredConversation): Promise<void> {
  if (stored.lead) await backups.update(kit, stored.conversation.session, () => stored);
}

export async function announce(kit: Kit, { lead }: StoredConversation, events: LeadEvent[]) {
  if (!lead) return;
  if (!isActive(lead)) await clearMarker(kit, ledMarker, lead.id);
  else if (!hasMarker(kit, ledMarker, lead.id)) await setMarker(kit, ledMarker, lead.id);
  const there = { ...kit, cwd: lead.cwd };
  for (const event of events) await record(there, { mode: 'lead', run: lead.id, ...event });
  await notify(there, lead, events);
}

const differs = (stored: StoredConversation, old: StoredConversation | undefined) =>
  !isDeepStrictEqual(JSON.parse(JSON.stringify(stored)), old);

/** Tries an edit on a copy, so that one which changes nothing need not take the lock. */
export function wouldChange(kit: Kit, old: StoredConversation, edit: (step: LeadStep) => void) {
  const step = withLead({ stored: structuredClone(old), now: kit.now(), events: [] });
  if (step) edit(step);
  return step !== undefined && differs(step.stored, old);
}

/**
 * Applies one step to a conversation in one locked write, then journals it and notifies.
 * `result` is undefined when there was nothing to apply the edit to.
 */
export async function changeConversation<T>(
  kit: Kit,
  conversation: Conversation,
  edit: (step: Step) => T,
  { create = false } = {},
) {
  const events: LeadEvent[] = [];
  const outcome: { result?: T; changed: boolean } = { changed: false };
  let wasLed = false;
  const key = await keyOf(kit, conversation.session);
  const saved = await conversations.update(kit, key, async (old) => {
    const known = old ?? (await readBackup(kit, key));
    if (!known && !create) return undefined;
    if (known && !old) events.push({ event: 'state_restored', text: restoredNotice });
    const stored = structuredClone(known ?? emptyConversation(conversation));
    const step = { stored, now: kit.now(), events };
    wasLed = withLead(step) !== undefined;
    if (stored.conversation.host === unknownHost) stored.conversation.host = conversation.host;
    outcome.result = edit(step);
    outcome.changed = differs(stored, old);
    if (!outcome.changed) return old;
    // Before the conversation is written, so that a crash between the two cannot repeat a note.
    for (const { id, from, notes } of handedOver(stored)) {
      if (!notes || handedOver(old).some((it) => it.id === id)) continue;
      await markDelivered(kit, conversation, notes.ids, { startsTurn: from === 'review' });
    }
    if (events.some(isMilestone)) await backUp(kit, stored);
    return stored;
  });
  // Without a lead the only messages are notes, which review journals itself.
  if (saved && wasLed) await announce(kit, saved, events);
  return outcome;
}

/** The same, for an edit that needs an active lead. */
export const changeLead = <T>(kit: Kit, conversation: Conversation, edit: (step: LeadStep) => T) =>
  changeConversation(kit, conversation, (step) => {
    const led = withLead(step);
    return led && edit(led);
  });
