import { holdForDriver, interrupted, releaseDriverHold } from '../../conversation/index.js';
import { findLead, waiterLock } from '../../conversation/lead/index.js';
import { lockHolder } from '../../platform/store/lock.js';
import { flow, isActive, isAdvised } from './context.js';
import { showing, takeNews } from './news.js';
import { changeSession, readSession, sessions } from './session.js';

const closed = {
  cause: 'closed',
  reason: 'Its conversation is closed. It goes on when you reopen that.',
};

export const onSessionStart = flow(async (context) => {
  const { kit, host, conversation, session, payload } = context;
  if (payload.source === 'compact' || !(await isAdvised(context))) return undefined;
  await releaseDriverHold(kit, conversation, closed.cause);
  // What was on its way is gone with the last process, unless the host keeps a queue on disk.
  const lost = host.enqueue ? {} : { wakes: [], rung: false };
  await changeSession(kit, session, { opened: true, awaited: undefined, ...lost });
  return showing(await takeNews(context, { remind: true }));
});

/** The host may live on without this conversation: after /clear, or as a shared daemon. */
export const onSessionEnd = flow(async ({ kit, conversation, session }) => {
  const waiter = await lockHolder(kit, waiterLock(session));
  if (waiter) process.kill(waiter.pid, 'SIGTERM');
  const lead = await findLead(kit, conversation);
  if (lead?.driver.kind === 'hooks') await holdForDriver(kit, conversation, closed);
  const { notices, wakes } = await readSession(kit, session);
  if (!isActive(lead) && notices.length + wakes.length === 0) await sessions.remove(kit, session);
  return undefined;
});

export const onInterrupt = flow(async (context) => {
  const { kit, conversation } = context;
  const lead = await findLead(kit, conversation);
  if (!isActive(lead) || lead.driver.kind !== 'hooks') return undefined;
  await interrupted(kit, conversation);
  return showing(await takeNews(context));
});
