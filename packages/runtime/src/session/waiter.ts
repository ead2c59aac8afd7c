import { spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { isResourceError, messageOf } from '@advisor-kit/core';
import { withoutAgentMarks } from '@advisor-kit/core/launch';
import { hookRules } from '@advisor-kit/core/rules/hooks';
import * as z from 'zod';
import type { HookResult } from '../agents/hooks.js';
import { hasEnded } from '../agents/transcripts.js';
import type { Message } from '../lead/state.js';
import { findLead, waiterLock } from '../lead/view.js';
import { runReviews } from '../review/queue.js';
import { reviewScope, reviewStatePath, reviewSwitches } from '../review/state.js';
import { record } from '../system/journal.js';
import { isRunning, lockHolder, type ProcessIdentity, tryLock } from '../system/lock.js';
import { addNotices, noticesPath } from '../system/notices.js';
import { stampOf } from '../system/poll.js';
import { advance, hasChanged, type Next } from './advance.js';
import { holdForDriver, isOurPrompt, nudge } from './events.js';
import { handle } from './handle.js';
import {
  byHooks,
  changeHookState,
  flow,
  type HookContext,
  hookStates,
  isActive,
  isAdvised,
  isQueued,
  lastTurnOf,
  readHookState,
  recordEnd,
  recordIfCutShort,
  stopHookLock,
  tellOfShortage,
  transcriptOf,
} from './hook-context.js';
import { findHostProcess, untilHostEnds } from './hook-host.js';
import { claimMessage, hasNotices, settleMessage } from './outbox.js';
import { conversationFiles } from './store.js';

// One pass of the waiter: look at the worker, and do whatever is due.

export interface Pass {
  exit?: boolean;
  /** The text that the waiter's exit wakes the worker with. */
  block?: string;
  /** Look again soon, even if no file changes. */
  again?: boolean;
  next?: Next;
}

/** Since when the waiter has been waiting for one thing. */
export interface Memory {
  subject?: string;
  since?: number;
}

function hasWaited(memory: Memory, subject: string, seconds: number): boolean {
  if (memory.subject !== subject) Object.assign(memory, { subject, since: performance.now() });
  return performance.now() - (memory.since ?? 0) >= seconds * 1000;
}

type Caller = Pick<HookContext, 'kit' | 'host' | 'session'>;

async function send({ kit, host, session }: Caller, text: string): Promise<Pass> {
  kit.signal.throwIfAborted();
  if (!host.enqueue) return { exit: true, block: text };
  await host.enqueue(kit, session, text);
  return {};
}

export async function sendStatusPrompt(context: Caller): Promise<Pass> {
  const { kit, session } = context;
  if ((await readHookState(kit, session)).rung) return {};
  await changeHookState(kit, session, { rung: true });
  return send(context, hookRules.doorbell).catch(async (error: unknown) => {
    await changeHookState(kit, session, { rung: false });
    throw error;
  });
}

/** The end of the transcript, if the worker is idle. */
async function idleAt(context: HookContext) {
  const { kit, host, session } = context;
  const path = await transcriptOf(context);
  const { opened } = await readHookState(kit, session);
  if (!opened && !(path && (await hasEnded(host.transcripts, path)))) return undefined;
  const last = await lastTurnOf(context);
  const state = await readHookState(kit, session);
  const isIdle = state.opened || (last?.ended && last.turn.id !== state.promptedAfter);
  return isIdle ? { last, state } : undefined;
}

const inStopHook = ({ kit, session }: HookContext) => lockHolder(kit, stopHookLock(session));

/** A Stop hook's answer counts as delivered once the transcript shows it. */
async function confirmHanded(context: HookContext): Promise<void> {
  const { kit, conversation, session } = context;
  const { handed, recorded } = await readHookState(kit, session);
  const turn = handed ? (await lastTurnOf(context))?.turn : undefined;
  if (!handed || !turn || turn.id === recorded || turn.ending === 'interrupted') return;
  if (!(await isOurPrompt(kit, conversation, turn.prompt))) return;
  await settleMessage(kit, conversation, handed, 'delivered');
  await changeHookState(kit, session, (now) =>
    now.handed === handed ? { handed: undefined } : {},
  );
}

/** The worker is idle, and a message that was handed over has left no trace. */
async function verify(context: HookContext, { id }: Message, memory: Memory): Promise<Pass> {
  const { kit, conversation } = context;
  const queued = await isQueued(context, id);
  const seconds = queued ? hookRules.wakeSeconds : hookRules.graceSeconds;
  if (!hasWaited(memory, `${id} ${queued}`, seconds)) return { again: true };
  const reason = 'the host has not taken it from its queue. Any message of yours moves it on.';
  if (queued) await settleMessage(kit, conversation, id, 'unconfirmed', reason);
  else await settleMessage(kit, conversation, id, 'unsent');
  return { again: true };
}

async function deliver(context: HookContext, offered: Message, turn?: string): Promise<Pass> {
  const { kit, conversation, session } = context;
  const now = await idleAt(context);
  if (!now || now.last?.turn.id !== turn || (await inStopHook(context))) return { again: true };
  const message = await claimMessage(kit, conversation, offered.id);
  if (!message) return { again: true };
  const { id, from, text } = message;
  const without = <T extends { id: string }>(wakes: T[]) => wakes.filter((it) => it.id !== id);
  await changeHookState(kit, session, ({ wakes }) => ({
    handed: undefined,
    wakes: [...without(wakes).slice(-4), { id, from, text, stale: false }],
  }));
  return send(context, text).catch(async (error: unknown) => {
    await changeHookState(kit, session, ({ wakes }) => ({ wakes: without(wakes) }));
    await settleMessage(kit, conversation, id, 'unsent');
    kit.signal.throwIfAborted();
    await holdForDriver(kit, conversation, { cause: 'wake_failed', reason: messageOf(error) });
    throw error;
  });
}

export async function doWhatIsDue(context: HookContext, memory: Memory): Promise<Pass> {
  const { kit, conversation } = context;
  await runReviews(kit, conversation);
  if (await inStopHook(context)) return { again: true };
  await confirmHanded(context);
  const idle = await idleAt(context);
  if (!idle) return { exit: !(await isAdvised(context)) };

  const { last, state } = idle;
  const lead = await findLead(kit, conversation);
  if (isActive(lead) && lead.driver.kind !== 'hooks') return {};
  await recordIfCutShort(context, last);
  // Claude Code ends a turn unanswered when hooks have continued it too often. A nudge restarts it.
  const isAnswered = last?.ended && (last.turn.reply !== '' || last.turn.toolCalls.length > 0);
  if (isAnswered && last.turn.ending === 'finished' && last.turn.id !== state.recorded) {
    // Its Stop hook may not have started yet.
    const isLate = state.opened || hasWaited(memory, last.turn.id, hookRules.graceSeconds);
    if (!isLate) return { again: true };
    if (isActive(lead)) await recordEnd(context, last.turn);
  } else if (lead?.thinking && !state.opened) {
    // Its Stop hook has died. If Esc killed it, the transcript may not say so yet.
    const subject = `abandoned ${last?.turn.id}`;
    if (!hasWaited(memory, subject, hookRules.flushSeconds)) return { again: true };
  }

  const next = await advance(kit, conversation, byHooks);
  if (kit.signal.aborted) return { exit: true };
  if (next.kind === 'deliver') return deliver(context, next.message, last?.turn.id);
  if (next.kind === 'verify') return verify(context, next.message, memory);
  if (next.kind === 'wait' && next.on === 'worker' && (await idleAt(context))) {
    await nudge(kit, conversation);
  }
  const rung = (await hasNotices(kit, conversation, byHooks))
    ? await sendStatusPrompt(context)
    : {};
  return { next, exit: !(await isAdvised(context)), ...rung };
}

// One process for each advised conversation. It runs reviews, finishes what a Stop hook could not,
// and wakes an idle worker. Between those it sleeps, and it ends with its host.

const handedHost = z.object({ pid: z.number(), birth: z.string() });

async function watchedFiles(context: HookContext): Promise<string[]> {
  const { kit, conversation, session } = context;
  const transcript = await transcriptOf(context);
  return [
    ...(transcript ? [transcript] : []),
    ...conversationFiles(kit, session),
    hookStates.path(kit, session),
    noticesPath(kit, conversation),
    reviewStatePath(kit, conversation),
    reviewSwitches.path(kit, reviewScope(kit.cwd)),
  ];
}

async function serve(context: HookContext, warnings: string[]): Promise<HookResult | undefined> {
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
    if (!isResourceError(error)) throw error;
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
async function reportFailure(
  context: HookContext,
  error: unknown,
): Promise<HookResult | undefined> {
  const { kit, session } = context;
  const text = `The background process failed: ${messageOf(error)} It starts again with the next turn.`;
  const { failure } = await changeHookState(kit, session, { failure: text });
  if (failure === text) return undefined;
  await record(kit, { mode: 'lead', event: 'waiter_failed', run: session, text });
  await addNotices(kit, context.conversation, [text]);
  const { block } = await sendStatusPrompt(context).catch(() => ({ block: undefined }));
  return block === undefined ? undefined : { block };
}

/** Returns whether a lead is served. Its report names a waiter that was killed. */
async function signIn({ kit, conversation, session }: HookContext): Promise<boolean> {
  const lead = await findLead(kit, conversation);
  if (!isActive(lead)) return false;
  if ((await changeHookState(kit, session, { served: true })).served) {
    const text = 'The background process was killed, and a new one has taken over.';
    await record(kit, { mode: 'lead', event: 'waiter_replaced', run: lead.id, text });
  }
  return true;
}

/**
 * Nothing else runs while a worker is idle, so a shell sleeps on a pipe from this process. If the
 * pipe closes without a word, the waiter was killed, and the shell has another one started.
 */
function startWatchdog({ kit, session }: HookContext, host: ProcessIdentity): () => void {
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
  const dismissHeir = startWatchdog(context, hostProcess);
  try {
    return await serve(context, warnings);
  } catch (error) {
    return context.kit.signal.aborted ? undefined : await reportFailure(context, error);
  } finally {
    dismissHeir();
    // A killed host runs no closing hook.
    if (!isRunning(hostProcess))
      await handle(given.kit, given.conversation, { type: 'closed' }, byHooks);
    await changeHookState(context.kit, session, { served: undefined });
    await lock.release();
  }
});
