import { claim, type Delivery, type Message, sendable, settle } from '@advisor-kit/core/lead';
import type { Conversation } from '@advisor-kit/core/turn';
import { pendingNotes } from '../modes/review/outbox.js';
import type { Kit } from '../platform/kit.js';
import { identifyProcess } from '../platform/store/process-identity.js';
import { changeConversation } from './change.js';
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
