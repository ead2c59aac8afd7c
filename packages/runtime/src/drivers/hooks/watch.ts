// The watch's hooks, which hear a subagent's calls too. An everyday call never comes this far: the
// hook entry notes it, and starts `onLook` in a process of its own when there is a signal.
import { setTimeout as sleep } from 'node:timers/promises';
import { oneLine } from '@advisor-kit/core';
import { watchRules } from '@advisor-kit/core/watch';
import type { HookResult } from '../../agents/index.js';
import { handle } from '../../conversation/index.js';
import { lookAt, trailIn } from '../../conversation/watch.js';
import type { Sighting } from '../../modes/watch/look.js';
import { redact } from '../../platform/redaction/index.js';
import { byHooks, type Context, lastTurnOf } from './context.js';
import { agentIn, callIn } from './hook-call.js';
import type { HookFlow } from './host.js';
import { findHostProcess } from './host-process.js';

const flow =
  (run: (context: Context) => Promise<HookResult | undefined>): HookFlow =>
  (host) =>
  (payload, kit) => {
    const session = String(payload.session_id);
    return run({ kit, host, conversation: { host: host.host, session }, session, payload });
  };

/** Only for a call that ends a dialog. */
export const onToolFinished = flow(async ({ kit, host, conversation, payload }) => {
  const call = callIn(host.host, payload);
  await handle(kit, conversation, { type: 'tool_finished', call, isNoted: true }, byHooks);
  return undefined;
});

export const onLook = flow(async (context) => {
  const { kit, conversation, payload } = context;
  const last = await lastTurnOf(context).catch(() => undefined);
  await lookAt(kit, conversation, { ...(payload.sighting as Sighting), turn: last?.turn });
  return undefined;
});

export const onDialog = flow(async ({ kit, host, conversation, payload }) => {
  // A run without a window refuses the call by itself.
  if (host.isHeadless(kit, findHostProcess())) return undefined;
  const [trail, call, agent] = [
    trailIn(kit, conversation),
    callIn(host.host, payload),
    agentIn(payload),
  ];
  trail.openDialog(call, agent);
  await sleep(watchRules.dialogSeconds * 1000);
  if (!trail.hasDialog(agent)) return undefined;
  const what = oneLine(await redact(kit, call.command ?? call.paths?.join(', ') ?? ''), 160);
  const reason = `The worker waits at a prompt for ${oneLine(call.name, 80)}${what && ` (${what})`}.`;
  await handle(kit, conversation, { type: 'waiting_for_user', reason }, byHooks);
  // It may have been answered while the hold was stored.
  if (!trail.hasDialog(agent)) {
    await handle(kit, conversation, { type: 'tool_finished', call, isNoted: true }, byHooks);
  }
  return undefined;
});

export const onQuestion = flow(async ({ kit, host, conversation, payload }) => {
  const event = { type: 'tool_requested', call: callIn(host.host, payload), waits: {} } as const;
  const { refusal } = await handle(kit, conversation, event, byHooks);
  if (!refusal) return undefined;
  return host.deny ? { output: host.deny(refusal) } : { block: refusal };
});
