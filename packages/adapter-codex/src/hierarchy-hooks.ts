import { agentOf } from '@advisor-kit/core/agents';
import { hierarchyRules } from '@advisor-kit/core/rules/hierarchy';
import type { HookRow } from '@advisor-kit/runtime/agents/hooks';
import { guardMarker, host } from './paths.js';

const { advisor, executor } = hierarchyRules;
const isMaster = { marker: hierarchyRules.markers.master, for: 'session_id' };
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
  {
    id: 'plan-agent-stop',
    event: 'SubagentStop',
    gates: [{ field: 'agent_type', oneOf: [advisor.agent, executor.agent] }],
    load: async () => (await handlers()).agentStopped,
  },
  {
    id: 'plan-edit',
    event: 'PreToolUse',
    matcher: agentOf(host)?.tools.edit.join('|'),
    gates: [isMaster, { field: 'agent_type', oneOf: [executor.agent] }],
    load: async () => (await handlers()).edit,
  },
  {
    id: 'plan-prompt',
    event: 'UserPromptSubmit',
    gates: [isMaster],
    load: async () => (await handlers()).prompted,
  },
];
