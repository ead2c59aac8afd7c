import { messageOf } from '@advisor-kit/core';
import { isActive as hasNotEnded } from '@advisor-kit/core/lead';
import type { Conversation, Turn } from '@advisor-kit/core/turn';
import type { HookPayload, HookResult } from '../../agents/index.js';
import { findTranscript, type LastTurn, readLastTurn } from '../../agents/transcripts/index.js';
import { handle } from '../../conversation/index.js';
import { findLead, type LeadView, tellOfStall, waiterLock } from '../../conversation/lead/index.js';
import { reviewedFolder, reviewIsOn } from '../../modes/review/index.js';
import type { Kit } from '../../platform/kit.js';
import { lockHolder } from '../../platform/store/lock.js';
import type { HookFlow, HookHost } from './host.js';
import { findHostProcess } from './host-process.js';
import { changeSession, readSession } from './session.js';

export interface Context {
  kit: Kit;
  host: HookHost;
  conversation: Conversation;
  session: string;
  payload: HookPayload;
}

const soonMs = 10_000;

export const byHooks = { driver: 'hooks' } as const;

/** A handler for the main conversation. A subagent's events carry the same session id. */
export const flow =
  (run: (context: Context) => Promise<HookResult | undefined>): HookFlow =>
  (host) =>
  async (payload, kit) => {
    const session = payload.session_id;
    if (typeof session !== 'string' || !session || payload.agent_id) return undefined;
    const conversation = { host: host.host, session };
    const cwd = await reviewedFolder(kit, conversation);
    return run({ kit: { ...kit, cwd }, host, conversation, session, payload });
  };

export const isActive = (lead?: LeadView): lead is LeadView => hasNotEnded(lead);

/** Whether a lead or a review is on for this conversation. */
export async function isAdvised({ kit, conversation }: Context): Promise<boolean> {
  return isActive(await findLead(kit, conversation)) || reviewIsOn(kit);
}

export async function transcriptOf(context: Context): Promise<string | undefined> {
  const { kit, host, session, payload } = context;
  return payload.transcript_path ?? findTranscript(kit.env, host.transcripts, session);
}

export async function lastTurnOf(context: Context): Promise<LastTurn | undefined> {
  const path = await transcriptOf(context);
  return path ? readLastTurn(context.host.transcripts, path) : undefined;
}

/** Gives a turn to the conversation. Quick, and safe to repeat. */
export async function recordEnd(context: Context, turn: Turn): Promise<void> {
  const { kit, conversation, session } = context;
  await handle(kit, conversation, { type: 'turn_ended', turn, worker: kit.worker }, byHooks);
  await changeSession(kit, session, { recorded: turn.id, handed: undefined });
}

/** No Stop hook runs after Esc, an error or a usage limit, so whoever sees one first records it. */
export async function recordIfCutShort(context: Context, last?: LastTurn): Promise<void> {
  if (!last?.ended || last.turn.ending === 'finished') return;
  const { recorded } = await readSession(context.kit, context.session);
  if (recorded === last.turn.id) return;
  // A limit that is first seen after its reset, as on reopening, needs no further wait.
  const soon = new Date(context.kit.now().getTime() + soonMs).toISOString();
  const { resetsAt } = last.turn;
  await recordEnd(context, {
    ...last.turn,
    resetsAt: resetsAt && resetsAt < soon ? soon : resetsAt,
  });
}

export async function ensureWaiter({ kit, host, session, payload }: Context): Promise<void> {
  if (!host.startWaiter || (await lockHolder(kit, waiterLock(session)))) return;
  const { args, ...hostProcess } = findHostProcess();
  if (host.isHeadless(kit, { ...hostProcess, args })) return;
  const { cwd = kit.cwd, transcript_path, model = kit.worker.model } = payload;
  await host.startWaiter(kit, { session_id: session, cwd, transcript_path, model, hostProcess });
}

/** Whether the message waits in the host's own queue. */
export const isQueued = async ({ kit, session }: Context, id: string): Promise<boolean> =>
  (await readSession(kit, session)).wakes.some((wake) => wake.id === id);

export async function tellOfShortage({ kit, conversation }: Context, error: unknown) {
  const lead = await findLead(kit, conversation);
  const text = `The lead cannot store its state, and goes on when it can: ${messageOf(error)}`;
  if (isActive(lead)) await tellOfStall(kit, lead, text);
}
