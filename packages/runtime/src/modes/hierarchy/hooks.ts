// What the hooks of Claude Code and Codex have in common.
import { hierarchyRules } from '@advisor-kit/core/hierarchy';
import type { HookPayload } from '../../agents/hook-conditions.js';
import type { HookHandler, HookResult } from '../../agents/hooks.js';
import { setMarker } from '../../agents/markers.js';
import type { Kit } from '../../platform/kit.js';
import { refuseConsult } from './consults.js';

export const denyTool = (reason: string): HookResult => ({
  output: {
    hookSpecificOutput: {
      hookEventName: 'PreToolUse',
      permissionDecision: 'deny',
      permissionDecisionReason: reason,
    },
  },
});

export function toolArgument(payload: HookPayload, name: string): string {
  const value = (payload.tool_input as Record<string, unknown> | null | undefined)?.[name];
  return typeof value === 'string' ? value : '';
}

/** Counts the start of an advisor whose subtask is named in `text`, or denies it. */
export async function admitConsult(kit: Kit, payload: HookPayload, text: string) {
  const reason = await refuseConsult(kit, {
    session: payload.session_id ?? '',
    executor: typeof payload.agent_id === 'string' ? payload.agent_id : undefined,
    text,
  });
  return reason === undefined ? undefined : denyTool(reason);
}

export const markAdvisor: HookHandler = async ({ agent_id }, kit) => {
  await setMarker(kit, hierarchyRules.advisor.agent, String(agent_id));
  return undefined;
};

/** A follow-up would be a consult that nobody counts. */
export const denyFollowUp: HookHandler = async () =>
  denyTool('An advisor answers once. Start a new one, which counts as a consult.');
