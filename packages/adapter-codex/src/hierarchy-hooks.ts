import { hierarchyRules } from '@advisor-kit/core/rules/hierarchy';
import type { HookRow } from '@advisor-kit/runtime/agents/hooks';
import { planHookRows } from '@advisor-kit/runtime/hierarchy/hook-rows';
import { guardMarker, host } from './paths.js';

const { advisor, executor } = hierarchyRules;
const handlers = () => import('./hierarchy.js');

export const hierarchyHooks: readonly HookRow[] = [
  {
    id: 'plan-guard',
    event: 'PreToolUse',
    gates: [
      { field: 'agent_type', oneOf: [advisor.agent] },
      { field: 'tool_input.agent_type', oneOf: [advisor.agent, executor.agent] },
    ],
    failClosed: true,
    load: async () => (await handlers()).guard,
  },
  {
    id: 'plan-agent-start',
    event: 'SubagentStart',
    gates: [{ field: 'agent_type', oneOf: [advisor.agent, executor.agent] }],
    load: async () => (await handlers()).agentStarted,
  },
  {
    id: 'plan-follow-up',
    event: 'PreToolUse',
    matcher: '.*(followup_task|send_input)$',
    gates: [{ marker: guardMarker, for: 'session_id' }],
    load: async () => (await handlers()).followUp,
  },
  ...planHookRows(host, { advisor: [advisor.agent], executor: [executor.agent] }, handlers),
];
