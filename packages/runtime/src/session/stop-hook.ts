// The hooks for the end of a turn, and for a conversation that opens, closes or is interrupted.
// The lead's step runs inside the Stop hook: there the host shows that it is busy, Esc cancels it,
// and the answer continues the turn without touching the input box.
import { setTimeout as sleep } from 'node:timers/promises';
import { isResourceError, oneLine } from '@advisor-kit/core';
import type { Turn } from '@advisor-kit/core/turn';
import { readLastTurn } from '../agents/transcripts.js';
import { runReviews } from '../review/queue.js';
import { conversationStatus } from '../review/status.js';
import { type Lock, tryLock } from '../system/lock.js';
import { awaitWatchNotes } from '../watch/conversation.js';
import {
  type HookContext,
  hookStates,
  mainHandler,
  promptDigest,
  showNotices,
  stopHookLock,
} from './hook-context.js';
import { findHostProcess, hostSeconds, untilHostEnds } from './hook-host.js';

/** Follows notes that reopen a headless run. */
const answerAgain =
  'A script reads your last message. After you have dealt with this, give your whole answer again, in the form that was asked for.';

const flushPollMs = 25;
const tail = (text: string) => text.slice(-2000).replace(/\s/g, '').slice(-200);

function backgroundOf({ background_tasks: tasks }: HookContext['payload']): string[] | undefined {
  if (!Array.isArray(tasks) || tasks.length === 0) return undefined;
  return tasks.map((task) => oneLine(String(task?.description ?? JSON.stringify(task)), 200));
}

/** The hook can run before the host has written the turn's last rows. */
async function finishedTurn(hook: HookContext): Promise<Turn> {
  const { kit, host, payload } = hook;
  const ended = await host.endedTurn?.(payload);
  if (ended) return { cwd: kit.cwd, ...ended };
  const reply = String(payload.last_assistant_message ?? '');
  const seen = {
    reply,
    cwd: payload.cwd ?? kit.cwd,
    ending: 'finished' as const,
    background: backgroundOf(payload),
  };
  const { recordedTurn } = await hook.state();
  const path = await hook.transcript();
  const deadline = performance.now() + hostSeconds.write * 1000;
  let turn: Turn | undefined;
  while (path && performance.now() < deadline) {
    const last = (await readLastTurn(host.transcripts, path))?.turn;
    turn = last?.id === recordedTurn ? undefined : last;
    if (turn && tail(turn.reply).endsWith(tail(reply))) break;
    await sleep(flushPollMs);
  }
  if (turn) return { ...turn, ...seen };
  const id = `unwritten/${kit.now().toISOString()}`;
  const startedBy = payload.stop_hook_active ? 'host' : 'user';
  return { id, startedBy, prompt: '', toolCalls: [], toolCallsUnknown: true, ...seen };
}

/** Claude Code reports a prompt when it is queued, which may be a turn before it is read. */
const showsPrompt = ({ prompt }: Turn, digest: string) =>
  prompt === '' || prompt.split('\n').some((line) => promptDigest(line) === digest);

/** A script reads the last reply of a headless run, so only a lead or a blocker may cause another. */
async function mayReopenScript(hook: HookContext): Promise<boolean> {
  if (await hook.activeLead()) return true;
  const notes = (await conversationStatus(hook.kit, hook.conversation))?.notes ?? [];
  return notes.some(({ state, severity }) => state === 'pending' && severity === 'blocker');
}

/** The message for the worker, unless the user has one of their own on the way. */
async function messageAfterTurn(hook: HookContext, isHeadless: boolean) {
  const { kit, host, conversation, session } = hook;
  const input = await host.lastInput?.(kit, session);
  const turn = await finishedTurn(hook);
  // A script reads the last reply of a headless run that no lead drives.
  const mayGoOn = !isHeadless || (await hook.activeLead());
  const notes = mayGoOn ? await awaitWatchNotes(kit, conversation) : undefined;
  await hook.recordEnd(turn);
  const { awaitedPrompt } = await hook.changeState({ awaitedPrompt: undefined, opened: false });
  if (notes) return { from: 'watch', text: notes };
  const hasNoWaiter = isHeadless || host.cannotWake;
  if (hasNoWaiter) await runReviews(kit, conversation);
  else if (awaitedPrompt && !showsPrompt(turn, awaitedPrompt)) return undefined;

  if (isHeadless && !(await mayReopenScript(hook))) return undefined;

  let next = await hook.advance();
  if (next.kind === 'verify' && (hasNoWaiter || !(await hook.isQueued(next.message.id)))) {
    // An earlier Stop hook claimed it, and this turn shows no sign of it.
    await hook.settle(next.message.id, 'unsent');
    next = await hook.advance();
  }
  const userSpoke =
    (await hook.state()).awaitedPrompt !== undefined ||
    input !== (await host.lastInput?.(kit, session));
  if (next.kind !== 'deliver' || userSpoke || kit.signal.aborted) return undefined;
  const message = await hook.claim(next.message.id);
  if (message) await hook.changeState({ handedMessage: message.id });
  if (!isHeadless || message?.from !== 'review') return message;
  return { ...message, text: `${message.text}\n\n${answerAgain}` };
}

export const onStop = mainHandler(async (given) => {
  if (!(await given.isAdvised())) return showNotices(await given.takeNotices());
  const hostProcess = findHostProcess();
  const hook = given.withKit(untilHostEnds(given.kit, hostProcess));
  const { kit, host, session } = hook;
  let lock: Lock | undefined;
  try {
    lock = await tryLock(kit, stopHookLock(session));
    if (!lock) return undefined;
    await hook.ensureWaiter();
    const message = await messageAfterTurn(hook, host.isHeadless(kit, hostProcess));
    if (kit.signal.aborted) return undefined;
    const notices = await hook.takeNotices({ remind: true });
    if (!message) return showNotices(notices, notices.length > 0 ? host.alert : undefined);
    const shown = message.from === 'watch' ? message.text : undefined;
    const why = message.from === 'lead' ? (await hook.lead())?.reason : shown;
    return showNotices([...notices, ...(why ? [why] : [])], host.continueWith(message.text));
  } catch (error) {
    if (kit.signal.aborted) return undefined;
    if (isResourceError(error)) await hook.reportResourceError(error);
    throw error;
  } finally {
    await lock?.release();
  }
});

export const onSessionStart = mainHandler(async (hook) => {
  const { host, payload } = hook;
  if (payload.source === 'compact' || !(await hook.isAdvised())) return undefined;
  await hook.handle({ type: 'opened' });
  // What was on its way is gone with the last process, unless the host keeps a queue on disk.
  const lost = host.enqueue ? {} : { wakeUps: [], statusPromptSent: false };
  await hook.changeState({ opened: true, awaitedPrompt: undefined, ...lost });
  return showNotices(await hook.takeNotices({ remind: true }));
});

/** The host may live on without this conversation: after /clear, or as a shared daemon. */
export const onSessionEnd = mainHandler(async (hook) => {
  const { kit, session } = hook;
  const waiter = await hook.waiter();
  try {
    if (waiter) process.kill(waiter.pid, 'SIGTERM');
  } catch {
    // It has just ended by itself.
  }
  const lead = await hook.activeLead();
  // A headless run that meets a usage limit ends here, and no other hook has seen why.
  if (lead?.state === 'leading') await hook.recordIfCutShort(await hook.lastTurn());
  await hook.handle({ type: 'closed' });
  const { notices, wakeUps } = await hook.state();
  if (!lead && notices.length + wakeUps.length === 0) await hookStates.remove(kit, session);
  return undefined;
});

export const onInterrupt = mainHandler(async (hook) => {
  if ((await hook.activeLead())?.driver.kind !== 'hooks') return undefined;
  await hook.handle({ type: 'interrupted' });
  return showNotices(await hook.takeNotices());
});
