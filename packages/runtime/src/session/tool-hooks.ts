// The hooks around a tool call, which hear a subagent's calls too. An everyday call never comes this
// far: the hook entry judges and notes it, and starts `onSignals` in a process of its own if need be.

import { setTimeout as sleep } from 'node:timers/promises';
import { oneLine } from '@advisor-kit/core';
import type { HookHandler, HookResult } from '../agents/hooks.js';
import { startOf } from '../guard/inspect.js';
import { commandToJudge } from '../guard/tool-call.js';
import { redact } from '../system/redaction.js';
import type { WatchTrigger } from '../watch/advise.js';
import { adviseOnTrigger, turnLogOf } from '../watch/conversation.js';
import { quickAnswerMs } from '../watch/turn-log.js';
import { handle } from './handle.js';
import { agentIn, callIn } from './hook-call.js';
import { byHooks, HookContext } from './hook-context.js';
import { findHostProcess, type HookHost, type HostHandler } from './hook-host.js';

/** `HookHost.deny` for the hosts whose tool hook is called PreToolUse. */
export const denyToolUse = (permissionDecisionReason: string) => ({
  hookSpecificOutput: {
    hookEventName: 'PreToolUse',
    permissionDecision: 'deny',
    permissionDecisionReason,
  },
});

/**
 * Judges a shell command, a file tool's call or a question for the user. A call that may run gets no answer at all,
 * because an "allow" would skip the permission prompt that the user counts on.
 */
export const onToolRequested =
  ({ host, deny }: Pick<HookHost, 'host' | 'deny'>): HookHandler =>
  async (payload, kit) => {
    const conversation = { host, session: String(payload.session_id) };
    const call = { ...callIn(host, payload), command: commandToJudge(host, payload) };
    const event = { type: 'tool_requested', call, since: startOf(payload) } as const;
    const { refusal } = await handle(kit, conversation, event, byHooks);
    if (!refusal) return undefined;
    return deny ? { output: deny(refusal) } : { block: refusal };
  };

const toolHandler =
  (run: (hook: HookContext) => Promise<HookResult | undefined>): HostHandler =>
  (host) =>
  (payload, kit) => {
    const session = String(payload.session_id);
    return run(new HookContext(kit, host, { host: host.host, session }, payload));
  };

/** Only for a call that ends a dialog. */
export const onToolFinished = toolHandler(async (hook) => {
  await hook.handle({ type: 'user_answered' });
  return undefined;
});

export const onSignals = toolHandler(async (hook) => {
  const { kit, conversation, payload } = hook;
  const last = await hook.lastTurn().catch(() => undefined);
  const trigger = { ...(payload.trigger as WatchTrigger), turn: last?.turn };
  await adviseOnTrigger(kit, conversation, trigger);
  return undefined;
});

export const onDialog = toolHandler(async (hook) => {
  const { kit, host, conversation, payload } = hook;
  // A run without a window refuses the call by itself.
  if (host.isHeadless(kit, findHostProcess())) return undefined;
  const log = turnLogOf(kit, conversation);
  const call = callIn(host.host, payload);
  const agent = agentIn(payload);
  log.openDialog(call, agent);
  await sleep(quickAnswerMs);
  if (!log.hasDialog(agent)) return undefined;
  const what = oneLine(await redact(kit, call.command ?? call.paths?.join(', ') ?? ''), 160);
  const reason = `The worker waits at a prompt for ${oneLine(call.name, 80)}${what && ` (${what})`}.`;
  await hook.handle({ type: 'waiting_for_user', reason });
  // It may have been answered while that was stored.
  if (!log.hasDialog(agent)) await hook.handle({ type: 'user_answered' });
  return undefined;
});
