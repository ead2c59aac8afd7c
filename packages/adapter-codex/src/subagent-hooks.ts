import { subagentRules } from '@advisor-kit/core/rules/subagent';
import type { HookCondition } from '@advisor-kit/runtime/agents/hook-conditions';
import type { HookRow } from '@advisor-kit/runtime/agents/hooks';
import { spawnedMarker, statusTool } from './paths.js';

const oneOf = [subagentRules.name];
const statusCall: HookCondition = { field: 'tool_name', oneOf: [statusTool] };

export const subagentHooks: HookRow[] = [
  {
    id: 'subagent-guard',
    event: 'PreToolUse',
    gates: [{ field: 'agent_type', oneOf }, statusCall],
    failClosed: true,
    load: async () => (await import('./subagent-guard.js')).guard,
  },
  {
    id: 'subagent-count',
    event: 'PreToolUse',
    matcher: '.*(spawn_agent|followup_task|send_input|codex_status)$',
    gates: [
      { field: 'tool_input.agent_type', oneOf },
      { marker: spawnedMarker, for: 'session_id' },
      statusCall,
    ],
    load: async () => (await import('./subagent-guard.js')).countCall,
  },
  {
    id: 'subagent-start',
    event: 'SubagentStart',
    matcher: subagentRules.name,
    gates: [{ field: 'agent_type', oneOf }],
    load: async () => (await import('./subagent-guard.js')).noteStart,
  },
];
