// What each event does to the stored conversation. All of these are quick, and call no model.

import type { Worker } from '@advisor-kit/core/pairing';
import { leadRules } from '@advisor-kit/core/rules/lead';
import type { Conversation, Turn } from '@advisor-kit/core/turn';
import { driverHold, driverRelease, hasOutstanding, rereadTasks } from '../lead/controls.js';
import { promptWorker } from '../lead/hand-out.js';
import { isOurs } from '../lead/outbox.js';
import type { Driver, StoredConversation } from '../lead/state.js';
import { isActive, isLeading, withLead } from '../lead/step.js';
import { onTurnEnd, updateWorker } from '../lead/turns.js';
import { digest } from '../system/files.js';
import type { Kit } from '../system/kit.js';
import { loadSettings } from '../system/settings.js';
import { changeConversation, changeLead } from './change.js';
import { readConversation } from './store.js';

export interface DriverOptions {
  driver: Driver['kind'];
  /** It ends with its lead, so notes alone are another driver's to deliver. */
  leadOnly?: boolean;
  /** The prompt that the host suggests right now. One can appear long after the turn has ended. */
  suggestion?(): Promise<string | undefined>;
}

export const isLedElsewhere = (
  stored: StoredConversation | undefined,
  { driver }: DriverOptions,
): boolean => isActive(stored?.lead) && stored?.lead?.driver.kind !== driver;

/** For `Turn.startedBy`. Ask before `recordTurn`: a bare word is ours only until its turn ends. */
export const isOurPrompt = async (kit: Kit, conversation: Conversation, prompt: string) =>
  isOurs(await readConversation(kit, conversation), prompt);

/**
 * Stores a turn that has ended, redacted and bounded, for `advance` to judge. A turn id that was
 * seen before changes nothing. An interrupted turn pauses the lead, and a usage limit makes it
 * wait until the reset.
 */
export async function recordTurn(
  kit: Kit,
  conversation: Conversation,
  turn: Turn,
  { worker, ...options }: DriverOptions & { worker?: Worker },
): Promise<void> {
  const stored = await readConversation(kit, conversation);
  if (!stored || isLedElsewhere(stored, options) || stored.seenTurns.includes(turn.id)) return;
  const { cleanTurn } = await import('../lead/evidence.js');
  const lead = isActive(stored.lead) ? stored.lead : undefined;
  const { turn: bounded, place } = await cleanTurn(kit, lead, turn);
  const tools = turn.toolCalls
    .slice(-leadRules.limits.rememberedToolCalls)
    .map(({ name, input }) => digest(`${name} ${input}`).slice(0, 12));
  await changeConversation(kit, conversation, (step) => {
    if (isLedElsewhere(step.stored, options)) return;
    const led = withLead(step);
    if (led && worker) updateWorker(led, worker);
    if (led && place) led.lead.place = place;
    onTurnEnd(step, bounded, tools);
  });
}

/**
 * The worker is idle and has no finished turn to report: a fresh pane, or a conversation reopened
 * after it died in mid-turn. Queues the task in hand or "carry on", unless the lead is not leading
 * or has a step or a message outstanding.
 */
export async function nudge(kit: Kit, conversation: Conversation): Promise<void> {
  const lead = (await readConversation(kit, conversation))?.lead;
  if (!lead || !isLeading(lead)) return;
  const settings = await loadSettings({ ...kit, cwd: lead.cwd });
  const takeTasks = await rereadTasks(kit, lead, settings);
  await changeLead(kit, conversation, (step) => {
    if (!takeTasks(step) || !isLeading(step.lead) || hasOutstanding(step)) return;
    promptWorker(step, leadRules.say.carryOn);
  });
}

/**
 * Has the lead wait for what only the driver can see, such as a draft, a dialog or a lost pane.
 * The pending message is kept. The wait ends on `releaseDriverHold`, `lead resume` or the next
 * turn's end. Repeating it with the same cause notifies nobody again.
 */
export const holdForDriver = (
  kit: Kit,
  conversation: Conversation,
  why: { cause: string; reason: string },
) => changeLead(kit, conversation, (step) => driverHold(step, why));

/** Ends the driver's own wait, or only one with that cause. */
export const releaseDriverHold = (kit: Kit, conversation: Conversation, cause?: string) =>
  changeLead(kit, conversation, (step) => driverRelease(step, cause));
