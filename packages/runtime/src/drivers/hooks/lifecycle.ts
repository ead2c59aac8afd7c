import { handle } from '../../conversation/index.js';
import { findLead, waiterLock } from '../../conversation/lead/index.js';
import { lockHolder } from '../../platform/store/lock.js';
import { byHooks, flow, isActive, isAdvised, lastTurnOf, recordIfCutShort } from './context.js';
import { collectNews, showing } from './news.js';
import { changeSession, readSession, sessions } from './session.js';

export const onSessionStart = flow(async (context) => {
  const { kit, host, conversation, session, payload } = context;
  if (payload.source === 'compact' || !(await isAdvised(context))) return undefined;
  await handle(kit, conversation, { type: 'opened' }, byHooks);
  // What was on its way is gone with the last process, unless the host keeps a queue on disk.
  const lost = host.enqueue ? {} : { wakes: [], rung: false };
  await changeSession(kit, session, { opened: true, awaited: undefined, ...lost });
  return showing(await collectNews(context, { remind: true }));
});

/** The host may live on without this conversation: after /clear, or as a shared daemon. */
export const onSessionEnd = flow(async (context) => {
  const { kit, conversation, session } = context;
  const waiter = await lockHolder(kit, waiterLock(session));
  if (waiter) process.kill(waiter.pid, 'SIGTERM');
  const lead = await findLead(kit, conversation);
  // A headless run that meets a usage limit ends here, and no other hook has seen why.
  if (lead?.state === 'leading') await recordIfCutShort(context, await lastTurnOf(context));
  await handle(kit, conversation, { type: 'closed' }, byHooks);
  const { notices, wakes } = await readSession(kit, session);
  if (!isActive(lead) && notices.length + wakes.length === 0) await sessions.remove(kit, session);
  return undefined;
});

export const onInterrupt = flow(async (context) => {
  const { kit, conversation } = context;
  const lead = await findLead(kit, conversation);
  if (!isActive(lead) || lead.driver.kind !== 'hooks') return undefined;
  await handle(kit, conversation, { type: 'interrupted' }, byHooks);
  return showing(await collectNews(context));
});
