import { isDeepStrictEqual } from 'node:util';
import {
  type Desk,
  type LeadEvent,
  type LeadStep,
  type Step,
  withLead,
} from '@advisor-kit/core/lead';
import type { Conversation } from '@advisor-kit/core/turn';
import { markDelivered } from '../modes/review/outbox.js';
import { record } from '../platform/journal/write.js';
import type { Kit } from '../platform/kit.js';
import { notify } from './lead/notify.js';
import { desks, emptyDesk, keyOf, unknownHost } from './store.js';

export interface Changed<T> {
  /** Undefined when there was nothing to apply the edit to. */
  result: T | undefined;
  changed: boolean;
}

const handedOver = (desk: Desk | undefined) =>
  [desk?.message, desk?.previous].filter(
    (message) => message?.state === 'delivered' || message?.state === 'unconfirmed',
  );

/** Runs before the desk is written, so that a crash between the two cannot repeat a note. */
async function markNotes(kit: Kit, conversation: Conversation, old: Desk | undefined, desk: Desk) {
  for (const message of handedOver(desk)) {
    if (!message?.notes || handedOver(old).some((it) => it?.id === message.id)) continue;
    const startsTurn = message.from === 'review';
    await markDelivered(kit, conversation, message.notes.ids, { startsTurn });
  }
}

export async function announce(kit: Kit, { lead }: Desk, events: LeadEvent[]): Promise<void> {
  if (!lead) return;
  const there = { ...kit, cwd: lead.cwd };
  for (const event of events) await record(there, { mode: 'lead', run: lead.id, ...event });
  await notify(there, lead, events);
}

/** Applies one step to a conversation in one locked write, then journals it and notifies. */
export async function changeDesk<T>(
  kit: Kit,
  conversation: Conversation,
  edit: (step: Step) => T,
  { create = false } = {},
): Promise<Changed<T>> {
  const events: LeadEvent[] = [];
  const outcome: Changed<T> = { result: undefined, changed: false };
  let wasLed = false;
  const stored = await desks.update(kit, await keyOf(kit, conversation.session), async (old) => {
    if (!old && !create) return undefined;
    const desk = structuredClone(old ?? emptyDesk(conversation));
    const step = { desk, now: kit.now(), events };
    wasLed = withLead(step) !== undefined;
    if (desk.conversation.host === unknownHost) desk.conversation.host = conversation.host;
    outcome.result = edit(step);
    outcome.changed = !isDeepStrictEqual(JSON.parse(JSON.stringify(desk)), old);
    if (!outcome.changed) return old;
    await markNotes(kit, conversation, old, desk);
    return desk;
  });
  // Without a lead the only messages are notes, which review journals itself.
  if (stored && wasLed) await announce(kit, stored, events);
  return outcome;
}

/** The same, for an edit that needs an active lead. */
export const changeLead = <T>(kit: Kit, conversation: Conversation, edit: (step: LeadStep) => T) =>
  changeDesk(kit, conversation, (step) => {
    const led = withLead(step);
    return led && edit(led);
  });
