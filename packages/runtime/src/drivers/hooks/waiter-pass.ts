// One pass of the waiter: look at the worker, and do whatever is due.
import { messageOf } from '@advisor-kit/core';
import { hookRules } from '@advisor-kit/core/hooks';
import type { Message } from '@advisor-kit/core/lead';
import { hasEnded } from '../../agents/transcripts/index.js';
import {
  advance,
  claimMessage,
  hasNews,
  holdForDriver,
  isOurPrompt,
  type Next,
  nudge,
  settleMessage,
} from '../../conversation/index.js';
import { findLead } from '../../conversation/lead/index.js';
import { runReviews } from '../../modes/review/index.js';
import { lockHolder } from '../../platform/store/lock.js';
import {
  byHooks,
  type Context,
  isActive,
  isAdvised,
  isQueued,
  lastTurnOf,
  recordEnd,
  recordIfCutShort,
  transcriptOf,
} from './context.js';
import { changeSession, readSession, stopHookLock } from './session.js';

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

type Caller = Pick<Context, 'kit' | 'host' | 'session'>;

async function send({ kit, host, session }: Caller, text: string): Promise<Pass> {
  kit.signal.throwIfAborted();
  if (!host.enqueue) return { exit: true, block: text };
  await host.enqueue(kit, session, text);
  return {};
}

export async function ring(context: Caller): Promise<Pass> {
  const { kit, session } = context;
  if ((await readSession(kit, session)).rung) return {};
  await changeSession(kit, session, { rung: true });
  return send(context, hookRules.doorbell).catch(async (error: unknown) => {
    await changeSession(kit, session, { rung: false });
    throw error;
  });
}

/** The end of the transcript, if the worker is idle. */
async function idleAt(context: Context) {
  const { kit, host, session } = context;
  const path = await transcriptOf(context);
  const { opened } = await readSession(kit, session);
  if (!opened && !(path && (await hasEnded(host.transcripts, path)))) return undefined;
  const last = await lastTurnOf(context);
  const state = await readSession(kit, session);
  const isIdle = state.opened || (last?.ended && last.turn.id !== state.promptedAfter);
  return isIdle ? { last, state } : undefined;
}

const inStopHook = ({ kit, session }: Context) => lockHolder(kit, stopHookLock(session));

/** A Stop hook's answer counts as delivered once the transcript shows it. */
async function confirmHanded(context: Context): Promise<void> {
  const { kit, conversation, session } = context;
  const { handed, recorded } = await readSession(kit, session);
  const turn = handed ? (await lastTurnOf(context))?.turn : undefined;
  if (!handed || !turn || turn.id === recorded || turn.ending === 'interrupted') return;
  if (!(await isOurPrompt(kit, conversation, turn.prompt))) return;
  await settleMessage(kit, conversation, handed, 'delivered');
  await changeSession(kit, session, (now) => (now.handed === handed ? { handed: undefined } : {}));
}

/** The worker is idle, and a message that was handed over has left no trace. */
async function verify(context: Context, { id }: Message, memory: Memory): Promise<Pass> {
  const { kit, conversation } = context;
  const queued = await isQueued(context, id);
  const seconds = queued ? hookRules.wakeSeconds : hookRules.graceSeconds;
  if (!hasWaited(memory, `${id} ${queued}`, seconds)) return { again: true };
  const reason = 'the host has not taken it from its queue. Any message of yours moves it on.';
  if (queued) await settleMessage(kit, conversation, id, 'unconfirmed', reason);
  else await settleMessage(kit, conversation, id, 'unsent');
  return { again: true };
}

async function deliver(context: Context, offered: Message, turn?: string): Promise<Pass> {
  const { kit, conversation, session } = context;
  const now = await idleAt(context);
  if (!now || now.last?.turn.id !== turn || (await inStopHook(context))) return { again: true };
  const message = await claimMessage(kit, conversation, offered.id);
  if (!message) return { again: true };
  const { id, from, text } = message;
  const without = <T extends { id: string }>(wakes: T[]) => wakes.filter((it) => it.id !== id);
  await changeSession(kit, session, ({ wakes }) => ({
    handed: undefined,
    wakes: [...without(wakes).slice(-4), { id, from, text, stale: false }],
  }));
  return send(context, text).catch(async (error: unknown) => {
    await changeSession(kit, session, ({ wakes }) => ({ wakes: without(wakes) }));
    await settleMessage(kit, conversation, id, 'unsent');
    kit.signal.throwIfAborted();
    await holdForDriver(kit, conversation, { cause: 'wake_failed', reason: messageOf(error) });
    throw error;
  });
}

export async function doWhatIsDue(context: Context, memory: Memory): Promise<Pass> {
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
  const rung = (await hasNews(kit, conversation, byHooks)) ? await ring(context) : {};
  return { next, exit: !(await isAdvised(context)), ...rung };
}
