import { inlineToml } from '@advisor-kit/core/launch';
import { hierarchyRules } from '@advisor-kit/core/rules/hierarchy';
import type { InstallContext } from '@advisor-kit/runtime/agents/adapter';
import type { HookHandler } from '@advisor-kit/runtime/agents/hooks';
import { parseAs } from '@advisor-kit/runtime/agents/host-files';
import { hasMarker, setMarker } from '@advisor-kit/runtime/agents/markers';
import { rowsFromEnd } from '@advisor-kit/runtime/agents/transcripts';
import { agentFromSkill } from '@advisor-kit/runtime/hierarchy/agent-files';
import {
  admitConsult,
  denyFollowUp,
  denyTool,
  freeMaster,
  markAdvisor,
  recordRun,
  refuseEdit,
  toolArgument,
} from '@advisor-kit/runtime/hierarchy/hooks';
import * as z from 'zod';
import { guardMarker } from './paths.js';
import { tokenUsage } from './turn-reader.js';

/** These can run the user's checks, so Codex would otherwise ask at every report of a plan. */
export const hierarchyApprovals = Object.fromEntries(
  ['plan_start', 'plan_report', 'plan_answer'].map((tool) => [tool, { approval_mode: 'approve' }]),
);

const { advisor, executor } = hierarchyRules;

// No model is named here: a role's model would overrule the one that the plan chose.
function agentFile(context: InstallContext, name: string) {
  const { prompt, ...fields } = agentFromSkill(context, name);
  const settings = Object.entries({ ...fields, developer_instructions: prompt });
  const lines = settings.map(([key, value]) => `${key} = ${inlineToml(value)}\n`);
  return { [`agents/${name}.toml`]: lines.join('') };
}

export const hierarchyFiles = (context: InstallContext): Record<string, string> => ({
  ...agentFile(context, executor.agent),
  ...agentFile(context, advisor.agent),
});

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

/** In a subagent, `transcript_path` is the subagent's own. */
export const edit: HookHandler = async (payload, kit) =>
  denyTool(await refuseEdit(kit, payload, String(payload.transcript_path)));

export const prompted: HookHandler = async ({ agent_id }, kit) => {
  if (!agent_id) await freeMaster(kit);
  return undefined;
};

const countRow = z.object({
  payload: z.object({ info: z.object({ total_token_usage: tokenUsage }) }),
});

export const agentStopped: HookHandler = async (payload, kit) => {
  for await (const row of rowsFromEnd(String(payload.agent_transcript_path))) {
    const usage = parseAs(countRow, row)?.payload.info.total_token_usage;
    if (usage) return recordRun(kit, payload, usage);
  }
  return undefined;
};
