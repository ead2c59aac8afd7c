// The hierarchy's hooks that Claude Code and Codex define alike.
import { agentOf } from '@advisor-kit/core/agents';
import { hierarchyRules } from '@advisor-kit/core/rules/hierarchy';
import type { HookHandler, HookRow } from '../agents/hooks.js';

const isMaster = { marker: hierarchyRules.markers.master, for: 'session_id' };

/** `types` are the host's names for the two subagents. */
export const planHookRows = (
  host: string,
  types: Record<'advisor' | 'executor', string[]>,
  handlers: () => Promise<Record<'agentStopped' | 'edit' | 'prompted', HookHandler>>,
): HookRow[] => [
  {
    id: 'plan-agent-stop',
    event: 'SubagentStop',
    gates: [{ field: 'agent_type', oneOf: [...types.advisor, ...types.executor] }],
    load: async () => (await handlers()).agentStopped,
  },
  {
    id: 'plan-edit',
    event: 'PreToolUse',
    matcher: agentOf(host)?.tools.edit.join('|'),
    gates: [isMaster, { field: 'agent_type', oneOf: types.executor }],
    load: async () => (await handlers()).edit,
  },
  {
    id: 'plan-prompt',
    event: 'UserPromptSubmit',
    gates: [isMaster],
    load: async () => (await handlers()).prompted,
  },
];
