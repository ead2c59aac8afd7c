// What the hooks of one conversation, each a process of its own, know in common.

import { messageOf, plainText } from '@advisor-kit/core';
import type { Conversation, Turn } from '@advisor-kit/core/turn';
import * as z from 'zod';
import type { HookPayload } from '../agents/hook-conditions.js';
import type { HookResult } from '../agents/hooks.js';
import { conversationMarker } from '../agents/hooks.js';
import { clearMarker } from '../agents/markers.js';
import { findTranscript, type LastTurn, readLastTurn } from '../agents/transcripts.js';
import { notifyOfStall } from '../lead/notify.js';
import { isActive } from '../lead/step.js';
import { findLead, waiterLock } from '../lead/view.js';
import { reviewIsOn } from '../review/state.js';
import { reviewedFolder } from '../review/submit.js';
import { defineDocuments } from '../system/documents.js';
import { digest } from '../system/files.js';
import type { Kit } from '../system/kit.js';
import { lockHolder } from '../system/lock.js';
import { migrations } from '../system/migrations/hook-sessions.js';
import { handle } from './handle.js';
import { findHostProcess, type HookHost, type HostHandler } from './hook-host.js';
import { takeNotices } from './outbox.js';

const schema = z.object({
  /** The host has opened the conversation and taken no prompt, whatever the transcript ends with. */
  opened: z.boolean().optional(),
  /** A prompt was taken while this turn was the last, so the worker is busy until another ends. */
  promptedAfter: z.string().optional(),
  /** The `promptDigest` of the user's newest prompt, until a Stop hook has looked for it in a turn. */
  awaitedPrompt: z.string().optional(),
  /** The message that a Stop hook answered with, until the transcript shows it. */
  handedMessage: z.string().optional(),
  /** The last turn that the conversation was given. */
  recordedTurn: z.string().optional(),
  /** Messages handed to the host's queue that the prompt hook has not seen yet. */
  wakeUps: z.array(
    z.object({ id: z.string(), from: z.string(), text: z.string(), stale: z.boolean() }),
  ),
  /** A status prompt is on its way. */
  statusPromptSent: z.boolean().optional(),
  /** A lead's waiter has started and not ended, so the next one knows that it was killed. */
  waiterRunning: z.boolean().optional(),
  /** The waiter's last failure, which is told only once. */
  failure: z.string().optional(),
  /** What a failing waiter had to say, until the next hook shows it. */
  notices: z.array(z.string()),
});

export type HookState = z.infer<typeof schema>;

export const hookStates = defineDocuments({
  name: 'hook-sessions',
  version: 2,
  migrations,
  schema,
});

const empty: HookState = { wakeUps: [], notices: [] };

export const readHookState = async (kit: Kit, session: string): Promise<HookState> =>
  (await hookStates.read(kit, session)) ?? empty;

/** Returns the state as it was before the change. */
export async function changeHookState(
  kit: Kit,
  session: string,
  change: Partial<HookState> | ((current: HookState) => Partial<HookState>),
): Promise<HookState> {
  const changed = (current: HookState) => ({
    ...current,
    ...(typeof change === 'function' ? change(current) : change),
  });
  let before = await readHookState(kit, session);
  // Most changes change nothing, and those need no lock.
  if (JSON.stringify(changed(before)) === JSON.stringify(before)) return before;
  await hookStates.update(kit, session, (current = empty) => {
    before = current;
    return changed(current);
  });
  return before;
}

/** Enough to find a prompt again in a transcript, without keeping its words. */
export const promptDigest = (prompt: string): string =>
  digest(prompt.trim().slice(0, 40).split('\n')[0]?.trim() ?? '');

export const stopHookLock = (session: string) => `stop-hook/${session}`;

export interface HookContext {
  kit: Kit;
  host: HookHost;
  conversation: Conversation;
  session: string;
  payload: HookPayload;
}

const soonMs = 10_000;

export const byHooks = { driver: 'hooks' } as const;

/** A handler for the main conversation. A subagent's events carry the same session id. */
export const mainHandler =
  (run: (context: HookContext) => Promise<HookResult | undefined>): HostHandler =>
  (host) =>
  async (payload, kit) => {
    const session = payload.session_id;
    if (typeof session !== 'string' || !session || payload.agent_id) return undefined;
    const conversation = { host: host.host, session };
    const cwd = await reviewedFolder(kit, conversation);
    return run({ kit: { ...kit, cwd }, host, conversation, session, payload });
  };

/** The conversation's lead, unless that has ended. */
export async function activeLead({ kit, conversation }: HookContext) {
  const lead = await findLead(kit, conversation);
  return isActive(lead) ? lead : undefined;
}

/** Whether a lead or a review is on for this conversation. */
export const isAdvised = async (context: HookContext): Promise<boolean> =>
  (await activeLead(context)) !== undefined || reviewIsOn(context.kit);

export async function transcriptOf(context: HookContext): Promise<string | undefined> {
  const { kit, host, session, payload } = context;
  return payload.transcript_path ?? findTranscript(kit.env, host.transcripts, session);
}

export async function lastTurnOf(context: HookContext): Promise<LastTurn | undefined> {
  const path = await transcriptOf(context);
  return path ? readLastTurn(context.host.transcripts, path) : undefined;
}

/** Gives a turn to the conversation. Quick, and safe to repeat. */
export async function recordEnd(context: HookContext, turn: Turn): Promise<void> {
  const { kit, conversation, session } = context;
  await handle(kit, conversation, { type: 'turn_ended', turn, worker: kit.worker }, byHooks);
  await changeHookState(kit, session, { recordedTurn: turn.id, handedMessage: undefined });
}

/** No Stop hook runs after Esc, an error or a usage limit, so whoever sees one first records it. */
export async function recordIfCutShort(context: HookContext, last?: LastTurn): Promise<void> {
  if (!last?.ended || last.turn.ending === 'finished') return;
  const { recordedTurn } = await readHookState(context.kit, context.session);
  if (recordedTurn === last.turn.id) return;
  // A limit that is first seen after its reset, as on reopening, needs no further wait.
  const soon = new Date(context.kit.now().getTime() + soonMs).toISOString();
  const { resetsAt } = last.turn;
  await recordEnd(context, {
    ...last.turn,
    resetsAt: resetsAt && resetsAt < soon ? soon : resetsAt,
  });
}

export async function ensureWaiter({ kit, host, session, payload }: HookContext): Promise<void> {
  if (!host.startWaiter || (await lockHolder(kit, waiterLock(session)))) return;
  const { args, ...hostProcess } = findHostProcess();
  if (host.isHeadless(kit, { ...hostProcess, args })) return;
  const { cwd = kit.cwd, transcript_path, model = kit.worker.model } = payload;
  await host.startWaiter(kit, { session_id: session, cwd, transcript_path, model, hostProcess });
}

/** Whether the message waits in the host's own queue. */
export const isQueued = async ({ kit, session }: HookContext, id: string): Promise<boolean> =>
  (await readHookState(kit, session)).wakeUps.some((wake) => wake.id === id);

export async function reportResourceError(context: HookContext, error: unknown) {
  const lead = await activeLead(context);
  const text = `The lead cannot store its state, and goes on when it can: ${messageOf(error)}`;
  if (lead) await notifyOfStall(context.kit, lead, text);
}

/** Takes the notices. Once nothing is left to lead or to show, the hooks go back to doing nothing. */
export async function collectNotices(
  { kit, conversation, session }: HookContext,
  { remind = false, answersStatusPrompt = false } = {},
): Promise<string[]> {
  const lead = await findLead(kit, conversation);
  const notices = await takeNotices(kit, conversation, { ...byHooks, remind });
  // Only now, or the waiter could see the notices without their status prompt, and send another.
  const answered = answersStatusPrompt ? { statusPromptSent: false } : {};
  const before = await changeHookState(kit, session, { notices: [], ...answered });
  const { statusPromptSent, wakeUps } = before;
  if (!isActive(lead) && (answersStatusPrompt || !statusPromptSent) && wakeUps.length === 0) {
    await clearMarker(kit, conversationMarker, session);
  }
  return [...before.notices, ...notices];
}

export const asText = (lines: string[]): string =>
  plainText(lines.map((line) => `advisor-kit: ${line}`).join('\n'));

/** A hook's answer that shows these lines to the user and not to the worker. */
export function showNotices(
  lines: string[],
  output?: HookResult['output'],
): HookResult | undefined {
  if (lines.length === 0) return output && { output };
  return { output: { ...output, systemMessage: asText(lines) } };
}
