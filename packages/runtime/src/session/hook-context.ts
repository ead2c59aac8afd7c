// What the hooks of one conversation, each a process of its own, know in common.

import { messageOf, plainText } from '@advisor-kit/core';
import type { Conversation, Turn } from '@advisor-kit/core/turn';
import * as z from 'zod';
import type { HookPayload } from '../agents/hook-conditions.js';
import { conversationMarker, type HookResult } from '../agents/hooks.js';
import { clearMarker } from '../agents/markers.js';
import { findTranscript, type LastTurn, readLastTurn } from '../agents/transcripts.js';
import { notifyOfStall } from '../lead/notify.js';
import type { Delivery } from '../lead/outbox.js';
import { isActive } from '../lead/step.js';
import { findLead, waiterLock } from '../lead/view.js';
import { reviewIsOn } from '../review/state.js';
import { reviewedFolder } from '../review/submit.js';
import { defineDocuments } from '../system/documents.js';
import { digest } from '../system/files.js';
import type { Kit } from '../system/kit.js';
import { lockHolder } from '../system/lock.js';
import { migrations } from '../system/migrations/hook-sessions.js';
import { advance } from './advance.js';
import { handle, type WorkerEvent } from './handle.js';
import { findHostProcess, type HookHost, type HostHandler } from './hook-host.js';
import { claimMessage, settleMessage, takeNotices } from './outbox.js';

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

type StateChange = Partial<HookState> | ((current: HookState) => Partial<HookState>);

/** Enough to find a prompt again in a transcript, without keeping its words. */
export const promptDigest = (prompt: string): string =>
  digest(prompt.trim().slice(0, 40).split('\n')[0]?.trim() ?? '');

export const stopHookLock = (session: string) => `stop-hook/${session}`;

export const byHooks = { driver: 'hooks' } as const;

/** Lines for the user, as a hook shows them. */
export const noticeText = (lines: string[]): string =>
  plainText(lines.map((line) => `advisor-kit: ${line}`).join('\n'));

/** A usage limit that is first seen after its reset, as on reopening, is waited for only this long. */
const shortestWaitMs = 10_000;

/** One conversation, as the hook that is running sees it. */
export class HookContext {
  readonly session: string;

  constructor(
    readonly kit: Kit,
    readonly host: HookHost,
    readonly conversation: Conversation,
    readonly payload: HookPayload,
  ) {
    this.session = conversation.session;
  }

  withKit = (kit: Kit) => new HookContext(kit, this.host, this.conversation, this.payload);

  handle = (event: WorkerEvent) => handle(this.kit, this.conversation, event, byHooks);
  advance = () => advance(this.kit, this.conversation, byHooks);
  claim = (id: string) => claimMessage(this.kit, this.conversation, id);
  settle = (id: string, outcome: Delivery, reason?: string) =>
    settleMessage(this.kit, this.conversation, id, outcome, reason);

  lead = () => findLead(this.kit, this.conversation);
  waiter = () => lockHolder(this.kit, waiterLock(this.session));
  state = async () => (await hookStates.read(this.kit, this.session)) ?? empty;

  /** Returns the state as it was before the change. */
  async changeState(change: StateChange): Promise<HookState> {
    const changed = (current: HookState) => ({
      ...current,
      ...(typeof change === 'function' ? change(current) : change),
    });
    let before = await this.state();
    // Most changes change nothing, and those need no lock.
    if (JSON.stringify(changed(before)) === JSON.stringify(before)) return before;
    await hookStates.update(this.kit, this.session, (current = empty) => {
      before = current;
      return changed(current);
    });
    return before;
  }

  /** The conversation's lead, unless that has ended. */
  async activeLead() {
    const lead = await this.lead();
    return isActive(lead) ? lead : undefined;
  }

  /** Whether a lead or a review is on for this conversation. */
  isAdvised = async () => (await this.activeLead()) !== undefined || reviewIsOn(this.kit);

  /** Whether the message waits in the host's own queue. */
  isQueued = async (id: string) => (await this.state()).wakeUps.some((it) => it.id === id);

  transcript = async () =>
    this.payload.transcript_path ??
    findTranscript(this.kit.env, this.host.transcripts, this.session);

  async lastTurn(): Promise<LastTurn | undefined> {
    const path = await this.transcript();
    return path ? readLastTurn(this.host.transcripts, path) : undefined;
  }

  /** Gives a turn to the conversation. Quick, and safe to repeat. */
  async recordEnd(turn: Turn): Promise<void> {
    await this.handle({ type: 'turn_ended', turn, worker: this.kit.worker });
    await this.changeState({ recordedTurn: turn.id, handedMessage: undefined });
  }

  /** No Stop hook runs after Esc, an error or a usage limit, so whoever sees one first records it. */
  async recordIfCutShort(last?: LastTurn): Promise<void> {
    if (!last?.ended || last.turn.ending === 'finished') return;
    if ((await this.state()).recordedTurn === last.turn.id) return;
    const soon = new Date(this.kit.now().getTime() + shortestWaitMs).toISOString();
    const { resetsAt } = last.turn;
    await this.recordEnd({ ...last.turn, resetsAt: resetsAt && resetsAt < soon ? soon : resetsAt });
  }

  /** Starts the waiter, for a host that does not run it as a hook of its own. */
  async ensureWaiter(): Promise<void> {
    const { kit, host, session, payload } = this;
    if (!host.startWaiter || (await this.waiter())) return;
    const { args, ...hostProcess } = findHostProcess();
    if (host.isHeadless(kit, { ...hostProcess, args })) return;
    const { cwd = kit.cwd, transcript_path, model = kit.worker.model } = payload;
    await host.startWaiter(kit, { session_id: session, cwd, transcript_path, model, hostProcess });
  }

  async reportResourceError(error: unknown): Promise<void> {
    const lead = await this.activeLead();
    const text = `The lead cannot store its state, and goes on when it can: ${messageOf(error)}`;
    if (lead) await notifyOfStall(this.kit, lead, text);
  }

  /** Once nothing is left to lead or to show, this also has the hooks go back to doing nothing. */
  async takeNotices({ remind = false, answersStatusPrompt = false } = {}): Promise<string[]> {
    const lead = await this.activeLead();
    const notices = await takeNotices(this.kit, this.conversation, { ...byHooks, remind });
    // Only now, or the waiter could see the notices without their status prompt, and send another.
    const answered = answersStatusPrompt ? { statusPromptSent: false } : {};
    const before = await this.changeState({ notices: [], ...answered });
    if (!lead && (answersStatusPrompt || !before.statusPromptSent) && before.wakeUps.length === 0) {
      await clearMarker(this.kit, conversationMarker, this.session);
    }
    return [...before.notices, ...notices];
  }
}

/** A hook's answer that shows these lines to the user and not to the worker. */
export function showNotices(lines: string[], output?: HookResult['output']): HookResult {
  if (lines.length === 0) return { output };
  return { output: { ...output, systemMessage: noticeText(lines) } };
}

/** A handler for the main conversation. A subagent's events carry the same session id. */
export const mainHandler =
  (run: (hook: HookContext) => Promise<HookResult | undefined>): HostHandler =>
  (host) =>
  async (payload, kit) => {
    const session = payload.session_id;
    if (typeof session !== 'string' || !session || payload.agent_id) return undefined;
    const conversation = { host: host.host, session };
    const cwd = await reviewedFolder(kit, conversation);
    return run(new HookContext({ ...kit, cwd }, host, conversation, payload));
  };
