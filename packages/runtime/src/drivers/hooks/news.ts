// How a hook shows the conversation's news to the user.
import { plainText } from '@advisor-kit/core';
import { conversationMarker } from '@advisor-kit/core/hooks';
import { clearMarker, type HookResult } from '../../agents/index.js';
import { takeNews } from '../../conversation/index.js';
import { findLead } from '../../conversation/lead/index.js';
import { byHooks, type Context, isActive } from './context.js';
import { changeSession } from './session.js';

/** Takes the news. Once nothing is left to lead or to show, the hooks go back to doing nothing. */
export async function collectNews(
  { kit, conversation, session }: Context,
  { remind = false, answersDoorbell = false } = {},
): Promise<string[]> {
  const lead = await findLead(kit, conversation);
  const news = await takeNews(kit, conversation, { ...byHooks, remind });
  // Only now, or the waiter could see the news without the doorbell and ring again.
  const answered = answersDoorbell && { rung: false };
  const before = await changeSession(kit, session, { notices: [], ...answered });
  if (!isActive(lead) && (answersDoorbell || !before.rung) && before.wakes.length === 0) {
    await clearMarker(kit, conversationMarker, session);
  }
  return [...before.notices, ...news];
}

export const asText = (lines: string[]): string =>
  plainText(lines.map((line) => `advisor-kit: ${line}`).join('\n'));

/** A hook's answer that shows these lines to the user and not to the worker. */
export function showing(lines: string[], output?: HookResult['output']): HookResult | undefined {
  if (lines.length === 0) return output && { output };
  return { output: { ...output, systemMessage: asText(lines) } };
}
