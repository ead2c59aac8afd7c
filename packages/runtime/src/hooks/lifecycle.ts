import { interrupted } from '../dispatch/index.js';
import { findLead } from '../lead/index.js';
import { lockHolder } from '../store/lock.js';
import { flow, isActive, isAdvised } from './context.js';
import { showing, takeNews } from './news.js';
import { changeSession, waiterLock } from './session.js';

export const onSessionStart = flow(async (context) => {
  const { kit, host, session, payload } = context;
  if (payload.source === 'compact' || !(await isAdvised(context))) return undefined;
  // What was on its way is gone with the last process, unless the host keeps a queue on disk.
  const lost = host.enqueue ? {} : { wakes: [], rung: false };
  await changeSession(kit, session, { opened: true, awaited: undefined, ...lost });
  return showing(await takeNews(context, { remind: true }));
});

/** The host may live on without this conversation: after /clear, or as a shared daemon. */
export const onSessionEnd = flow(async ({ kit, session }) => {
  const waiter = await lockHolder(kit, waiterLock(session));
  if (waiter) process.kill(waiter.pid, 'SIGTERM');
  return undefined;
});

export const onInterrupt = flow(async (context) => {
  const { kit, conversation } = context;
  const lead = await findLead(kit, conversation);
  if (!isActive(lead) || lead.driver.kind !== 'hooks') return undefined;
  await interrupted(kit, conversation);
  return showing(await takeNews(context));
});
