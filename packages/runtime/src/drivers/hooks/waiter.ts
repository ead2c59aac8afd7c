// One process for each advised conversation. It runs reviews, finishes what a Stop hook could not,
// and wakes an idle worker. Between those it sleeps, and it ends with its host.
import { spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { isShortage, messageOf } from '@advisor-kit/core';
import { hookRules } from '@advisor-kit/core/hooks';
import { withoutAgentMarks } from '@advisor-kit/core/launch';
import * as z from 'zod';
import type { HookResult } from '../../agents/index.js';
import { conversationFiles, handle, hasChanged } from '../../conversation/index.js';
import { findLead, waiterLock } from '../../conversation/lead/index.js';
import { reviewStatePath } from '../../modes/review/index.js';
import { reviewScope, switches } from '../../modes/review/switch.js';
import { record } from '../../platform/journal.js';
import { addNotices, noticesPath } from '../../platform/notices.js';
import { tryLock } from '../../platform/store/lock.js';
import { isRunning, type ProcessIdentity } from '../../platform/store/process-identity.js';
import { stampOf } from '../../platform/store/watch.js';
import {
  byHooks,
  type Context,
  flow,
  isActive,
  isAdvised,
  tellOfShortage,
  transcriptOf,
} from './context.js';
import { findHostProcess, untilHostEnds } from './host-process.js';
import { changeSession, sessions } from './session.js';
import { doWhatIsDue, type Pass, ring } from './waiter-pass.js';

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
  let [isShort, isSignedIn] = [false, false];
  async function pass(): Promise<Pass> {
    if (!isSignedIn) isSignedIn = await signIn(context);
    await addNotices(kit, context.conversation, warnings.splice(0));
    const done = await doWhatIsDue(context, memory);
    isShort = false;
    return done;
  }
  async function waitOutShortage(error: unknown): Promise<Pass> {
    if (!isShortage(error)) throw error;
    if (!isShort) await tellOfShortage(context, error);
    isShort = true;
    await sleep(hookRules.flushSeconds * 1000, undefined, { signal: kit.signal });
    return { again: true };
  }
  while (!kit.signal.aborted) {
    const files = await watchedFiles(context);
    const stamp = stampOf(files);
    const { exit, block, again, next } = await pass().catch(waitOutShortage);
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

/**
 * Nothing else runs while a worker is idle, so a shell sleeps on a pipe from this process. If the
 * pipe closes without a word, the waiter was killed, and the shell has another one started.
 */
function leaveHeir({ kit, session }: Context, host: ProcessIdentity): () => void {
  const command = [
    ...kit.command,
    'lead',
    'wake',
    `--session=${session}`,
    `--host-pid=${host.pid}`,
  ];
  const heir = spawn('/bin/sh', ['-c', 'read -r _ || { sleep 1; exec "$@"; }', 'sh', ...command], {
    cwd: kit.home,
    env: { ...withoutAgentMarks(kit.env), ADVISOR_HOME: kit.home },
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  heir.on('error', (error) => kit.warn(`A killed waiter would not be replaced: ${error.message}`));
  heir.stdin.on('error', () => {});
  heir.unref();
  return () => void heir.stdin.end('\n');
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
  const dismissHeir = leaveHeir(context, hostProcess);
  try {
    return await serve(context, warnings);
  } catch (error) {
    return context.kit.signal.aborted ? undefined : await reportFailure(context, error);
  } finally {
    dismissHeir();
    // A killed host runs no closing hook.
    if (!isRunning(hostProcess))
      await handle(given.kit, given.conversation, { type: 'closed' }, byHooks);
    await changeSession(context.kit, session, { served: undefined });
    await lock.release();
  }
});
