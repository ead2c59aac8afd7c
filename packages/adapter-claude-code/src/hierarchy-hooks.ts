import { agentOf } from '@advisor-kit/core/agents';
import { hierarchyRules } from '@advisor-kit/core/rules/hierarchy';
import { installRules } from '@advisor-kit/core/rules/install';
import type { HookRow } from '@advisor-kit/runtime/agents/hooks';
import { host } from './paths.js';

const { agent } = hierarchyRules.advisor;
const typesOf = (name: string) => [`${installRules.serverName}:${name}`, name];
const agentTypes = typesOf(agent);
const executorTypes = typesOf(hierarchyRules.executor.agent);
const isMaster = { marker: hierarchyRules.markers.master, for: 'session_id' };
const handlers = () => import('./hierarchy.js');
const shared = () => import('@advisor-kit/runtime/hierarchy/hooks');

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
  {
    id: 'plan-await-advice',
    event: 'PostToolUse',
    matcher: 'Agent|Task',
    options: { timeout: hierarchyRules.advisor.waitSeconds + 30 },
    gates: [{ field: 'tool_input.subagent_type', oneOf: agentTypes }],
    load: async () => (await handlers()).awaitAdvice,
  },
  {
    id: 'plan-agent-stop',
    event: 'SubagentStop',
    gates: [{ field: 'agent_type', oneOf: [...agentTypes, ...executorTypes] }],
    load: async () => (await handlers()).agentStopped,
  },
  {
    id: 'plan-edit',
    event: 'PreToolUse',
    matcher: agentOf(host)?.tools.edit.join('|'),
    gates: [isMaster, { field: 'agent_type', oneOf: executorTypes }],
    load: async () => (await handlers()).edit,
  },
  {
    id: 'plan-prompt',
    event: 'UserPromptSubmit',
    gates: [isMaster],
    load: async () => (await handlers()).prompted,
  },
];
