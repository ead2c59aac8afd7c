// What the user is told inside the host: the queued notices, and where the lead stands.
import { isActive, type Lead } from '@advisor-kit/core/lead';
import type { Conversation } from '@advisor-kit/core/turn';
import { passOnNotices } from '../modes/review/outbox.js';
import type { Kit } from '../platform/kit.js';
import { changeNotices, readNotices } from '../platform/notices.js';
import type { Driving } from './events.js';
import { readConversation } from './store.js';

const headlines = {
  held: 'The lead holds.',
  paused: 'The lead is paused.',
  done: 'The lead is done.',
  stopped: 'The lead has stopped.',
};

/** Another driver's lead is shown by that driver. */
function standingOf(lead: Lead | undefined, { driver }: Driving): string | undefined {
  if (lead?.driver.kind !== driver || lead.state === 'leading') return undefined;
  // Whoever can read it has reopened the conversation.
  if (lead.state === 'held' && lead.hold?.cause === 'closed') return undefined;
  return `${headlines[lead.state]} ${lead.reason}`;
}

async function look(kit: Kit, conversation: Conversation, driving: Driving) {
  await passOnNotices(kit, conversation);
  const lead = (await readConversation(kit, conversation))?.lead;
  return { lead, standing: standingOf(lead, driving), told: await readNotices(kit, conversation) };
}

export async function hasNews(kit: Kit, conversation: Conversation, driving: Driving) {
  const { standing, told } = await look(kit, conversation, driving);
  return told.lines.length > 0 || (standing !== undefined && standing !== told.standing);
}

/** Each thing once. With `remind`, a lead that still waits for the user says so again. */
export async function takeNews(
  kit: Kit,
  conversation: Conversation,
  { remind = false, ...driving }: Driving & { remind?: boolean },
): Promise<string[]> {
  const { lead, standing, told } = await look(kit, conversation, driving);
  const before =
    told.lines.length > 0 || told.standing !== standing
      ? await changeNotices(kit, conversation, () => ({ lines: [], standing }))
      : told;
  const isDue = standing !== before.standing || (remind && isActive(lead));
  return [...before.lines, ...(standing && isDue ? [standing] : [])];
}
