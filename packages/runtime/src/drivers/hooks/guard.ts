import { typeToolCall } from '@advisor-kit/core/agents';
import type { HookHandler } from '../../agents/index.js';
import { handle } from '../../conversation/index.js';
import { startOf } from '../../modes/guard/inspect.js';
import { byHooks } from './context.js';
import type { HookHost } from './host.js';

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
