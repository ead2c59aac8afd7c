// What the user is told inside the host: where the lead stands, and what reviews have to say.
import { plainText } from '@advisor-kit/core';
import { conversationMarker } from '@advisor-kit/core/hooks';
import { clearMarker, type HookResult } from '../../agents/index.js';
import { findLead, type LeadView } from '../../conversation/lead/index.js';
import { takeNotices } from '../../modes/review/index.js';
import { type Context, isActive } from './context.js';
import { changeSession, readSession } from './session.js';

const keptNotices = 20;

const headlines = {
  held: 'The lead holds.',
  paused: 'The lead is paused.',
  done: 'The lead is done.',
  stopped: 'The lead has stopped.',
};

/** A Herdr supervisor shows its lead in a pane of its own. */
function standing(lead?: LeadView): string | undefined {
  if (lead?.driver.kind !== 'hooks' || lead.state === 'leading') return undefined;
  // Whoever can read it has reopened the conversation.
  if (lead.state === 'held' && lead.hold?.cause === 'closed') return undefined;
  return `${headlines[lead.state]} ${lead.reason}`;
}

export async function addNotices({ kit, session }: Context, added: string[]): Promise<void> {
  if (added.length === 0) return;
  await changeSession(kit, session, ({ notices }) => ({
    notices: [...notices, ...added].slice(-keptNotices),
  }));
}

export async function hasNews(context: Context): Promise<boolean> {
  const { kit, conversation, session } = context;
  await addNotices(context, await takeNotices(kit, conversation));
  const { notices, told } = await readSession(kit, session);
  const line = standing(await findLead(kit, conversation));
  return notices.length > 0 || (line !== undefined && line !== told);
}

/** Each thing once. With `remind`, a lead that still waits for the user says so again. */
export async function takeNews(
  context: Context,
  { remind = false, answersDoorbell = false } = {},
): Promise<string[]> {
  const { kit, conversation, session } = context;
  const lead = await findLead(kit, conversation);
  const line = standing(lead);
  const fromReview = await takeNotices(kit, conversation);
  let before = await readSession(kit, session);
  // In one write, or the waiter could see the news without the doorbell and ring again.
  const rung = before.rung && !answersDoorbell;
  if (before.notices.length > 0 || before.told !== line || before.rung !== rung) {
    const told = { notices: [], told: line };
    before = await changeSession(kit, session, answersDoorbell ? { ...told, rung } : told);
  }
  if (!isActive(lead) && !rung && before.wakes.length === 0) {
    await clearMarker(kit, conversationMarker, session);
  }
  const isDue = line !== before.told || (remind && isActive(lead));
  return [...before.notices, ...fromReview, ...(line && isDue ? [line] : [])];
}

export const asText = (lines: string[]): string =>
  plainText(lines.map((line) => `advisor-kit: ${line}`).join('\n'));

/** A hook's answer that shows these lines to the user and not to the worker. */
export function showing(lines: string[], output?: HookResult['output']): HookResult | undefined {
  if (lines.length === 0) return output && { output };
  return { output: { ...output, systemMessage: asText(lines) } };
}
