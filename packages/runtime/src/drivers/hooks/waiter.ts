// One process for each advised conversation. It runs reviews, finishes what a Stop hook could not,
// and wakes an idle worker. Between those it sleeps, and it ends with its host.
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '@advisor-kit/core';
import { hookRules } from '@advisor-kit/core/hooks';
import * as z from 'zod';
import type { HookResult } from '../../agents/index.js';
import { conversationFiles, hasChanged } from '../../conversation/index.js';
import { findLead, waiterLock } from '../../conversation/lead/index.js';
import { reviewStatePath } from '../../modes/review/index.js';
import { reviewScope, switches } from '../../modes/review/switch.js';
import { record } from '../../platform/journal.js';
import { addNotices, noticesPath } from '../../platform/notices.js';
import { tryLock } from '../../platform/store/lock.js';
import { stampOf } from '../../platform/store/watch.js';
import { type Context, flow, isActive, isAdvised, transcriptOf } from './context.js';
import { findHostProcess, untilHostEnds } from './host-process.js';
import { changeSession, sessions } from './session.js';
import { doWhatIsDue, ring } from './waiter-pass.js';

const handedHost = z.object({ pid: z.number(), birth: z.string() });

async function watchedFiles(context: Context): Promise<string[]> {
  const { kit, conversation, session } = context;
  const transcript = await transcriptOf(context);
  return [
    ...(transcript ? [transcript] : []),
    ...conversationFiles(kit, session),
    sessions.path(kit, session),
    noticesPath(kit, conversation),
    reviewStatePath(kit, conversation),
    switches.path(kit, reviewScope(kit.cwd)),
  ];
}

async function serve(context: Context, warnings: string[]): Promise<HookResult | undefined> {
  const { kit } = context;
  const memory = {};
  while (!kit.signal.aborted) {
    const files = await watchedFiles(context);
    const stamp = stampOf(files);
    await addNotices(kit, context.conversation, warnings.splice(0));
    const { exit, block, again, next } = await doWhatIsDue(context, memory);
    if (exit) return block === undefined ? undefined : { block };
    const isDue = () => again || stampOf(files) !== stamp || (next && hasChanged(kit, next));
    do await sleep(hookRules.pollMs);
    while (!kit.signal.aborted && !isDue());
  }
  return undefined;
}

/** The doorbell starts another waiter, so the same failure twice must not ring it again. */
async function reportFailure(context: Context, error: unknown): Promise<HookResult | undefined> {
  const { kit, session } = context;
  const text = `The background process failed: ${messageOf(error)} It starts again with the next turn.`;
  const { failure } = await changeSession(kit, session, { failure: text });
  if (failure === text) return undefined;
  await record(kit, { mode: 'lead', event: 'waiter_failed', run: session, text });
  await addNotices(kit, context.conversation, [text]);
  const { block } = await ring(context).catch(() => ({ block: undefined }));
  return block === undefined ? undefined : { block };
}

/** Returns whether a lead is served. Its report names a waiter that was killed. */
async function signIn({ kit, conversation, session }: Context): Promise<boolean> {
  const lead = await findLead(kit, conversation);
  if (!isActive(lead)) return false;
  if ((await changeSession(kit, session, { served: true })).served) {
    const text = 'The background process was killed, and a new one has taken over.';
    await record(kit, { mode: 'lead', event: 'waiter_replaced', run: lead.id, text });
  }
  return true;
}

export const onWait = flow(async (given) => {
  const { host, session, payload } = given;
  const handed = handedHost.safeParse(payload.hostProcess).data;
  const hostProcess = handed ? { ...handed, args: [] } : findHostProcess();
  if (host.isHeadless(given.kit, hostProcess) || !(await isAdvised(given))) return undefined;

  const warnings: string[] = [];
  const told = new Set<string>();
  const warn = (text: string) => void (told.has(text) || (told.add(text) && warnings.push(text)));
  const context = { ...given, kit: { ...untilHostEnds(given.kit, hostProcess), warn } };
  const lock = await tryLock(context.kit, waiterLock(session));
  if (!lock) return undefined;
  let servesLead = false;
  try {
    servesLead = await signIn(context);
    return await serve(context, warnings);
  } catch (error) {
    return context.kit.signal.aborted ? undefined : await reportFailure(context, error);
  } finally {
    if (servesLead) await changeSession(context.kit, session, { served: undefined });
    await lock.release();
  }
});
