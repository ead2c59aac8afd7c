import { isResourceError } from '@advisor-kit/core';
import type { Conversation } from '@advisor-kit/core/turn';
import { prepareRefresh } from '../lead/controls.js';
import { sendable, withNotes } from '../lead/outbox.js';
import type { Lead, Message, StoredConversation } from '../lead/state.js';
import { enqueue, errorWait, isActive, isLeading, startWaiting, waitsUntil } from '../lead/step.js';
import { waitAndRetry } from '../lead/turns.js';
import { describeStatus } from '../lead/wording.js';
import { pendingNotes } from '../review/outbox.js';
import { reviewStatePath } from '../review/state.js';
import type { Kit } from '../system/kit.js';
import { isRunning } from '../system/lock.js';
import { stampOf, tick } from '../system/poll.js';
import { loadSettings } from '../system/settings.js';
import { changeConversation, changeLead, wouldChange } from './change.js';
import { type DriverOptions, isLedElsewhere } from './events.js';
import { aliases, conversations, keyOf, readConversation } from './store.js';

type Answer =
  | { kind: 'deliver'; message: Message }
  /** Claimed and never settled, by this process or a dead one. Never send it again unverified. */
  | { kind: 'verify'; message: Message }
  /** `until`: when the answer changes by itself. */
  | { kind: 'wait'; on: 'worker' | 'user' | 'time'; reason: string; until?: string }
  /** No lead is active, and no note waits. */
  | { kind: 'idle' }
  /** The other kind of driver leads this conversation. */
  | { kind: 'stand_down' };

/** `watch` is for `waitForChange`: how things stood when this answer was given. */
export type Next = Answer & { watch: { files: Record<string, string>; sender?: Message['claim'] } };

function waiting(lead: Lead): Answer {
  const reason = describeStatus(lead);
  if (isLeading(lead)) return { kind: 'wait', on: 'worker', reason };
  const until = waitsUntil(lead);
  return { kind: 'wait', on: until ? 'time' : 'user', reason, until };
}

/** Does one piece of whatever is due. False when nothing was. */
async function advanceLead(
  caller: Kit,
  conversation: Conversation,
  stored: StoredConversation,
  lead: Lead,
  options: DriverOptions,
): Promise<boolean> {
  const kit = { ...caller, cwd: lead.cwd };
  try {
    const settings = await loadSettings(kit);
    const refresh = await prepareRefresh(kit, settings, lead);
    const isDue = wouldChange(kit, stored, refresh);
    if (isDue && (await changeLead(kit, conversation, refresh)).changed) return true;
    if (!isLeading(lead) || !(lead.openTurn ?? lead.riskCheck)) return false;
    const { judgeTurn } = await import('../lead/judge-turn.js');
    await judgeTurn(kit, settings, conversation, lead.id, options);
    return true;
  } catch (error) {
    if (kit.signal.aborted) return false;
    const why = errorWait(error, 'internal_error', "The lead's step failed");
    const { changed } = await changeLead(kit, conversation, (step) => {
      if (!isLeading(step.lead) && !waitsUntil(step.lead)) return;
      if (isResourceError(error)) waitAndRetry(step, why.code, `${why.text}.`);
      else startWaiting(step, why);
    });
    return changed;
  }
}

async function queueNotes(kit: Kit, conversation: Conversation): Promise<boolean> {
  const notes = await pendingNotes(kit, conversation);
  if (!notes) return false;
  const { changed } = await changeConversation(
    kit,
    conversation,
    (step) => {
      const { lead, message, quiet } = step.stored;
      const busy = message?.state === 'pending' || message?.state === 'claimed';
      if (!isActive(lead) && !busy && !quiet) enqueue(step, { from: 'review', text: notes.text });
    },
    { create: true },
  );
  return changed;
}

/** Undefined when something was done, so that the state must be read again. */
async function answerFor(
  kit: Kit,
  conversation: Conversation,
  stored: StoredConversation | undefined,
  options: DriverOptions,
): Promise<Answer | undefined> {
  if (isLedElsewhere(stored, options)) return { kind: 'stand_down' };
  const { lead, message } = stored ?? {};
  if (message?.state === 'claimed' && message.claim) {
    const { claim } = message;
    return claim.pid !== process.pid && isRunning(claim)
      ? { kind: 'wait', on: 'worker', reason: 'A message is on its way to the worker.' }
      : { kind: 'verify', message: withNotes(message) };
  }
  const active = lead && isActive(lead) ? lead : undefined;
  if (!active && options.leadOnly) return { kind: 'idle' };
  if (!kit.signal.aborted) {
    const didWork =
      stored && active
        ? await advanceLead(kit, conversation, stored, active, options)
        : await queueNotes(kit, conversation);
    if (didWork) return undefined;
  }
  const ready = stored && !kit.signal.aborted && sendable(stored);
  if (ready) return { kind: 'deliver', message: ready };
  return active ? waiting(active) : { kind: 'idle' };
}

/**
 * Does whatever is due, and says what the driver does next. It is slow only when a stored turn
 * needs its verdict or its checks; `kit.signal` cancels that, and leaves the turn for a later call.
 * Without new input it calls no model, so call it as often as you like.
 */
export async function advance(
  kit: Kit,
  conversation: Conversation,
  options: DriverOptions,
): Promise<Next> {
  for (;;) {
    // Each file is stamped before it is read, so that no change falls between the two.
    const files: Record<string, string> = {};
    const watch = (path: string) => {
      files[path] = stampOf([path]);
    };
    watch(aliases.path(kit, conversation.session));
    watch(conversations.path(kit, await keyOf(kit, conversation.session)));
    const stored = await readConversation(kit, conversation);
    if (!isActive(stored?.lead)) watch(reviewStatePath(kit, conversation));
    else if (stored?.lead?.taskFile) {
      for (const path of [stored.lead.taskFile, ...(stored.lead.moreTaskFiles ?? [])]) watch(path);
    }

    const answer = await answerFor(kit, conversation, stored, options);
    const sender = stored?.message?.state === 'claimed' ? stored.message.claim : undefined;
    if (answer) return { ...answer, watch: { files, sender } };
  }
}

/** Whether `advance` may now answer otherwise than it did. A few `stat` calls. */
export function hasChanged(kit: Kit, next: Next): boolean {
  const { files, sender } = next.watch;
  return (
    (next.kind === 'wait' && next.until !== undefined && new Date(next.until) <= kit.now()) ||
    (sender !== undefined && !isRunning(sender)) ||
    Object.entries(files).some(([path, stamp]) => stampOf([path]) !== stamp)
  );
}

/** Sleeps until `hasChanged`, or until `kit.signal` aborts. */
export async function waitForChange(kit: Kit, next: Next): Promise<void> {
  while (!kit.signal.aborted && !hasChanged(kit, next)) await tick(kit.signal);
}
