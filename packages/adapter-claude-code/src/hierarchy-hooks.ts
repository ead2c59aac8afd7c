import { hierarchyRules } from '@advisor-kit/core/rules/hierarchy';
import { installRules } from '@advisor-kit/core/rules/install';
import type { HookRow } from '@advisor-kit/runtime/agents/hooks';
import { planHookRows } from '@advisor-kit/runtime/hierarchy/hook-rows';
import { host } from './paths.js';

const { agent } = hierarchyRules.advisor;
const typesOf = (name: string) => [`${installRules.serverName}:${name}`, name];
const agentTypes = typesOf(agent);
const executorTypes = typesOf(hierarchyRules.executor.agent);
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
  ...planHookRows(host, { advisor: agentTypes, executor: executorTypes }, handlers),
];
