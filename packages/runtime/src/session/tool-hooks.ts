import { setTimeout as sleep } from 'node:timers/promises';
import { oneLine } from '@advisor-kit/core';
import { typeToolCall } from '@advisor-kit/core/agents';
import { watchRules } from '@advisor-kit/core/rules/watch';
import type { HookHandler, HookResult } from '../agents/hooks.js';
import { startOf } from '../guard/inspect.js';
import { redact } from '../system/redaction.js';
import type { WatchTrigger } from '../watch/advise.js';
import { lookAt, trailIn } from '../watch/conversation.js';
import { handle } from './handle.js';
import { agentIn, callIn } from './hook-call.js';
import { byHooks, type HookContext, lastTurnOf } from './hook-context.js';
import { findHostProcess, type HookFlow, type HookHost } from './hook-host.js';

/** `HookHost.deny` for the hosts whose tool hook is called PreToolUse. */
export const denyToolUse = (permissionDecisionReason: string) => ({
  hookSpecificOutput: {
    hookEventName: 'PreToolUse',
    permissionDecision: 'deny',
    permissionDecisionReason,
  },
});

/**
 * Judges a shell command, a subagent's too. One that may run gets no answer at all, because an
 * "allow" would skip the permission prompt that the user counts on.
 */
export const onCommand =
  ({ host, deny }: Pick<HookHost, 'host' | 'deny'>): HookHandler =>
  async (payload, kit) => {
    const name = String(payload.tool_name);
    const call = { name, input: '', result: '', ...typeToolCall(host, name, payload.tool_input) };
    const waits = { since: startOf(payload) };
    const conversation = { host, session: String(payload.session_id) };
    const { refusal } = await handle(
      kit,
      conversation,
      { type: 'tool_requested', call, waits },
      byHooks,
    );
    if (!refusal) return undefined;
    return deny ? { output: deny(refusal) } : { block: refusal };
  };

// The watch's hooks, which hear a subagent's calls too. An everyday call never comes this far: the
// hook entry notes it, and starts `onLook` in a process of its own when there is a signal.

const toolFlow =
  (run: (context: HookContext) => Promise<HookResult | undefined>): HookFlow =>
  (host) =>
  (payload, kit) => {
    const session = String(payload.session_id);
    return run({ kit, host, conversation: { host: host.host, session }, session, payload });
  };

/** Only for a call that ends a dialog. */
export const onToolFinished = toolFlow(async ({ kit, host, conversation, payload }) => {
  const call = callIn(host.host, payload);
  await handle(kit, conversation, { type: 'tool_finished', call, isNoted: true }, byHooks);
  return undefined;
});

export const onLook = toolFlow(async (context) => {
  const { kit, conversation, payload } = context;
  const last = await lastTurnOf(context).catch(() => undefined);
  await lookAt(kit, conversation, { ...(payload.sighting as WatchTrigger), turn: last?.turn });
  return undefined;
});

export const onDialog = toolFlow(async ({ kit, host, conversation, payload }) => {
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

export const onQuestion = toolFlow(async ({ kit, host, conversation, payload }) => {
  const event = { type: 'tool_requested', call: callIn(host.host, payload), waits: {} } as const;
  const { refusal } = await handle(kit, conversation, event, byHooks);
  if (!refusal) return undefined;
  return host.deny ? { output: host.deny(refusal) } : { block: refusal };
});
