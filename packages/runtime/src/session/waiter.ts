// One process for each advised conversation. It runs reviews, finishes what a Stop hook could not,
// and wakes an idle worker. Between those it sleeps, and it ends with its host.

import { spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { isResourceError, messageOf } from '@advisor-kit/core';
import { withoutAgentMarks } from '@advisor-kit/core/launch';
import * as z from 'zod';
import type { HookResult } from '../agents/hooks.js';
import { hasEnded } from '../agents/transcripts.js';
import type { Message } from '../lead/state.js';
import { waiterLock } from '../lead/view.js';
import { runReviews } from '../review/queue.js';
import { reviewScope, reviewStatePath, reviewSwitches } from '../review/state.js';
import { record } from '../system/journal.js';
import { isRunning, lockHolder, type ProcessIdentity, tryLock } from '../system/lock.js';
import { addNotices, noticesPath } from '../system/notices.js';
import { stampOf } from '../system/poll.js';
import { hasChanged, type Next } from './advance.js';
import { holdForDriver, isOurPrompt, nudge } from './events.js';
import {
  byHooks,
  type HookContext,
  hookStates,
  mainHandler,
  stopHookLock,
} from './hook-context.js';
import { findHostProcess, hostSeconds, pollMs, statusPrompt, untilHostEnds } from './hook-host.js';
import { hasNotices } from './outbox.js';
import { aliases, conversations } from './store.js';

/** What the waiter does after one pass over its conversation. */
type Pass =
  /** `wakeWith`: for a host that wakes its worker with what an exiting hook prints. */
  | { kind: 'exit'; wakeWith?: string }
  /** Looks again soon, even if no file changes. */
  | { kind: 'poll' }
  /** Sleeps until a file changes, or until `next` no longer stands. */
  | { kind: 'sleep'; next?: Next };

const exit: Pass = { kind: 'exit' };
const poll: Pass = { kind: 'poll' };

/** Whether the same subject has been asked about for this long, with no other in between. */
type HasWaited = (subject: string, seconds: number) => boolean;

export function createStopwatch(): HasWaited {
  let current: { subject: string; since: number } | undefined;
  return (subject, seconds) => {
    if (current?.subject !== subject) current = { subject, since: performance.now() };
    return performance.now() - current.since >= seconds * 1000;
  };
}

async function send({ kit, host, session }: HookContext, text: string): Promise<Pass> {
  kit.signal.throwIfAborted();
  if (!host.enqueue) return { kind: 'exit', wakeWith: text };
  await host.enqueue(kit, session, text);
  return { kind: 'sleep' };
}

/** Has the prompt hook run, which shows the notices and starts a waiter where there is none. */
export async function sendStatusPrompt(hook: HookContext): Promise<Pass> {
  if ((await hook.state()).statusPromptSent) return { kind: 'sleep' };
  await hook.changeState({ statusPromptSent: true });
  return send(hook, statusPrompt).catch(async (error: unknown) => {
    await hook.changeState({ statusPromptSent: false });
    throw error;
  });
}

/** The end of the transcript, if the worker is idle. */
async function idleAt(hook: HookContext) {
  const { host } = hook;
  const path = await hook.transcript();
  const { opened } = await hook.state();
  if (!opened && !(path && (await hasEnded(host.transcripts, path)))) return undefined;
  const last = await hook.lastTurn();
  const state = await hook.state();
  const isIdle = state.opened || (last?.ended && last.turn.id !== state.promptedAfter);
  return isIdle ? { last, state } : undefined;
}

const inStopHook = ({ kit, session }: HookContext) => lockHolder(kit, stopHookLock(session));

/** A Stop hook's answer counts as delivered once the transcript shows it. */
async function confirmHanded(hook: HookContext): Promise<void> {
  const { kit, conversation } = hook;
  const { handedMessage, recordedTurn } = await hook.state();
  const turn = handedMessage ? (await hook.lastTurn())?.turn : undefined;
  if (!handedMessage || !turn || turn.id === recordedTurn || turn.ending === 'interrupted') return;
  if (!(await isOurPrompt(kit, conversation, turn.prompt))) return;
  await hook.settle(handedMessage, 'delivered');
  await hook.changeState((now) =>
    now.handedMessage === handedMessage ? { handedMessage: undefined } : {},
  );
}

/** The worker is idle, and a message that was handed over has left no trace. */
async function verify(hook: HookContext, { id }: Message, hasWaited: HasWaited): Promise<Pass> {
  const queued = await hook.isQueued(id);
  const seconds = queued ? hostSeconds.wake : hostSeconds.runHook;
  if (!hasWaited(`${id} ${queued}`, seconds)) return poll;
  const reason = 'the host has not taken it from its queue. Any message of yours moves it on.';
  if (queued) await hook.settle(id, 'unconfirmed', reason);
  else await hook.settle(id, 'unsent');
  return poll;
}

async function deliver(hook: HookContext, offered: Message, turn?: string): Promise<Pass> {
  const { kit, conversation } = hook;
  const now = await idleAt(hook);
  if (!now || now.last?.turn.id !== turn || (await inStopHook(hook))) return poll;
  const message = await hook.claim(offered.id);
  if (!message) return poll;
  const { id, from, text } = message;
  const without = <T extends { id: string }>(wakeUps: T[]) => wakeUps.filter((it) => it.id !== id);
  await hook.changeState(({ wakeUps }) => ({
    handedMessage: undefined,
    wakeUps: [...without(wakeUps).slice(-4), { id, from, text, stale: false }],
  }));
  return send(hook, text).catch(async (error: unknown) => {
    await hook.changeState(({ wakeUps }) => ({ wakeUps: without(wakeUps) }));
    await hook.settle(id, 'unsent');
    kit.signal.throwIfAborted();
    await holdForDriver(kit, conversation, { cause: 'wake_failed', reason: messageOf(error) });
    throw error;
  });
}

export async function doWhatIsDue(hook: HookContext, hasWaited: HasWaited): Promise<Pass> {
  const { kit, conversation } = hook;
  await runReviews(kit, conversation);
  if (await inStopHook(hook)) return poll;
  await confirmHanded(hook);
  const idle = await idleAt(hook);
  if (!idle) return (await hook.isAdvised()) ? { kind: 'sleep' } : exit;

  const { last, state } = idle;
  const lead = await hook.activeLead();
  if (lead && lead.driver.kind !== 'hooks') return { kind: 'sleep' };
  await hook.recordIfCutShort(last);
  // Claude Code ends a turn unanswered when hooks have continued it too often. A nudge restarts it.
  const isAnswered = last?.ended && (last.turn.reply !== '' || last.turn.toolCalls.length > 0);
  if (isAnswered && last.turn.ending === 'finished' && last.turn.id !== state.recordedTurn) {
    // Its Stop hook may not have started yet.
    const isLate = state.opened || hasWaited(last.turn.id, hostSeconds.runHook);
    if (!isLate) return poll;
    if (lead) await hook.recordEnd(last.turn);
  } else if (lead?.thinking && !state.opened) {
    // Its Stop hook has died. If Esc killed it, the transcript may not say so yet.
    const subject = `abandoned ${last?.turn.id}`;
    if (!hasWaited(subject, hostSeconds.write)) return poll;
  }

  const next = await hook.advance();
  if (kit.signal.aborted) return exit;
  if (next.kind === 'deliver') return deliver(hook, next.message, last?.turn.id);
  if (next.kind === 'verify') return verify(hook, next.message, hasWaited);
  if (next.kind === 'wait' && next.on === 'worker' && (await idleAt(hook))) {
    await nudge(kit, conversation);
  }
  if (await hasNotices(kit, conversation, byHooks)) {
    const pass = await sendStatusPrompt(hook);
    if (pass.kind === 'exit') return pass;
  }
  return (await hook.isAdvised()) ? { kind: 'sleep', next } : exit;
}

const answerOf = (pass?: Pass): HookResult | undefined =>
  pass?.kind === 'exit' && pass.wakeWith !== undefined ? { block: pass.wakeWith } : undefined;

const processSchema = z.object({ pid: z.number(), birth: z.string() });

async function watchedFiles(hook: HookContext): Promise<string[]> {
  const { kit, conversation, session } = hook;
  const transcript = await hook.transcript();
  return [
    ...(transcript ? [transcript] : []),
    conversations.path(kit, session),
    aliases.path(kit, session),
    hookStates.path(kit, session),
    noticesPath(kit, conversation),
    reviewStatePath(kit, conversation),
    reviewSwitches.path(kit, reviewScope(kit.cwd)),
  ];
}

async function runWaiter(hook: HookContext, warnings: string[]): Promise<HookResult | undefined> {
  const { kit } = hook;
  const hasWaited = createStopwatch();
  let hasReportedError = false;
  let isRegistered = false;
  async function onePass(): Promise<Pass> {
    if (!isRegistered) isRegistered = await registerWithLead(hook);
    await addNotices(kit, hook.conversation, warnings.splice(0));
    const done = await doWhatIsDue(hook, hasWaited);
    hasReportedError = false;
    return done;
  }
  async function waitForResources(error: unknown): Promise<Pass> {
    if (!isResourceError(error)) throw error;
    if (!hasReportedError) await hook.reportResourceError(error);
    hasReportedError = true;
    await sleep(hostSeconds.write * 1000, undefined, { signal: kit.signal });
    return poll;
  }
  while (!kit.signal.aborted) {
    const files = await watchedFiles(hook);
    const stamp = stampOf(files);
    const pass = await onePass().catch(waitForResources);
    if (pass.kind === 'exit') return answerOf(pass);
    const isDue = () =>
      pass.kind === 'poll' || stampOf(files) !== stamp || (pass.next && hasChanged(kit, pass.next));
    do await sleep(pollMs);
    while (!kit.signal.aborted && !isDue());
  }
  return undefined;
}

/** A status prompt starts another waiter, so the same failure twice must not send a second. */
async function reportFailure(hook: HookContext, error: unknown): Promise<HookResult | undefined> {
  const { kit, session } = hook;
  const text = `The background process failed: ${messageOf(error)} It starts again with the next turn.`;
  if ((await hook.state()).failure === text) return undefined;
  await hook.changeState(({ notices }) => ({ failure: text, notices: [...notices, text] }));
  await record(kit, { mode: 'lead', event: 'waiter_failed', run: session, text });
  return answerOf(await sendStatusPrompt(hook).catch(() => undefined));
}

/** Returns whether a lead is served. Its report names a waiter that was killed. */
async function registerWithLead(hook: HookContext): Promise<boolean> {
  const { kit } = hook;
  const lead = await hook.activeLead();
  if (!lead) return false;
  if ((await hook.changeState({ waiterRunning: true })).waiterRunning) {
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
  const wake = ['lead', 'wake', `--session=${session}`, `--host-pid=${host.pid}`];
  const script = ['-c', 'read -r _ || { sleep 1; exec "$@"; }', 'sh'];
  const watchdog = spawn('/bin/sh', [...script, ...kit.command, ...wake], {
    cwd: kit.home,
    env: { ...withoutAgentMarks(kit.env), ADVISOR_HOME: kit.home },
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  watchdog.on('error', (error) =>
    kit.warn(`The background process will not be restarted if it is killed: ${error.message}`),
  );
  watchdog.stdin.on('error', () => {});
  watchdog.unref();
  return () => void watchdog.stdin.end('\n');
}

export const onWait = mainHandler(async (given) => {
  const { host, session, payload } = given;
  const named = processSchema.safeParse(payload.hostProcess).data;
  const hostProcess = named ? { ...named, args: [] } : findHostProcess();
  if (host.isHeadless(given.kit, hostProcess) || !(await given.isAdvised())) return undefined;

  const warnings: string[] = [];
  const told = new Set<string>();
  function warn(text: string): void {
    if (!told.has(text)) warnings.push(text);
    told.add(text);
  }
  const hook = given.withKit({ ...untilHostEnds(given.kit, hostProcess), warn });
  const lock = await tryLock(hook.kit, waiterLock(session));
  if (!lock) return undefined;
  const stopWatchdog = startWatchdog(hook, hostProcess);
  try {
    return await runWaiter(hook, warnings);
  } catch (error) {
    return hook.kit.signal.aborted ? undefined : await reportFailure(hook, error);
  } finally {
    stopWatchdog();
    // A killed host runs no closing hook.
    if (!isRunning(hostProcess)) await given.handle({ type: 'closed' });
    await hook.changeState({ waiterRunning: undefined });
    await lock.release();
  }
});
