import { hierarchyRules } from '@advisor-kit/core/hierarchy';
import { installRules } from '@advisor-kit/core/install';
import type { HookRow } from '@advisor-kit/runtime/adapter';

const { agent } = hierarchyRules.advisor;
const agentTypes = [`${installRules.serverName}:${agent}`, agent];
const shared = () => import('@advisor-kit/runtime/hierarchy');

export const hierarchyHooks: readonly HookRow[] = [
  {
    id: 'plan-consult',
    event: 'PreToolUse',
    matcher: 'Agent|Task',
    gates: [{ field: 'tool_input.subagent_type', oneOf: agentTypes }],
    failClosed: true,
    async load() {
      const { admitConsult, toolArgument } = await shared();
      return (payload, kit) => admitConsult(kit, payload, toolArgument(payload, 'prompt'));
    },
  },
  {
    id: 'plan-advisor-start',
    event: 'SubagentStart',
    gates: [{ field: 'agent_type', oneOf: agentTypes }],
    load: async () => (await shared()).markAdvisor,
  },
  {
    id: 'plan-follow-up',
    event: 'PreToolUse',
    matcher: 'SendMessage',
    gates: ['to', 'recipient'].map((field) => ({ marker: agent, for: `tool_input.${field}` })),
    failClosed: true,
    load: async () => (await shared()).denyFollowUp,
  },
];
