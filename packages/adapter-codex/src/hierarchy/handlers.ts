import { hierarchyRules } from '@advisor-kit/core/hierarchy';
import { type HookHandler, hasMarker, setMarker } from '@advisor-kit/runtime/adapter';
import {
  admitConsult,
  denyFollowUp,
  denyTool,
  markAdvisor,
  toolArgument,
} from '@advisor-kit/runtime/hierarchy';
import { guardMarker } from '../places.js';

const { advisor } = hierarchyRules;

// A follow-up names only its target, so an advisor has to be known by its name.
const isAdvisorName = (name: string) => /(?:^|\/)ah_\w{1,60}_advice\w{0,20}$/.test(name);

/** An agent file cannot take a Codex subagent's tools away, so this does. */
export const guard: HookHandler = async (payload, kit) => {
  if (payload.agent_type === advisor.agent) {
    return denyTool('The advisor has no tools. Answer from the question alone.');
  }
  await setMarker(kit, guardMarker, payload.session_id ?? '');
  if (toolArgument(payload, 'agent_type') !== advisor.agent) return undefined;

  // Older models' spawn tool has no task name.
  const name = toolArgument(payload, 'task_name');
  if (name && !isAdvisorName(name)) {
    return denyTool('Name the advisor SUBTASK_advice_N, with the subtask from your brief.');
  }
  return admitConsult(kit, payload, name || toolArgument(payload, 'message'));
};

export const agentStarted: HookHandler = async (payload, kit) => {
  if (payload.agent_type === advisor.agent) return markAdvisor(payload, kit);
  if (!hasMarker(kit, guardMarker, payload.session_id ?? '')) return undefined;
  const additionalContext = `[advisor-kit] ${advisor.guarded}.`;
  return { output: { hookSpecificOutput: { hookEventName: 'SubagentStart', additionalContext } } };
};

export const followUp: HookHandler = async (payload, kit) => {
  const target = toolArgument(payload, 'target');
  const isAdvisor = isAdvisorName(target) || hasMarker(kit, advisor.agent, target);
  return isAdvisor ? denyFollowUp(payload, kit) : undefined;
};
