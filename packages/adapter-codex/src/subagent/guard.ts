import { oneLine, plural } from '@advisor-kit/core';
import { subagentRules, subagentToolList } from '@advisor-kit/core/subagent';
import type { Kit } from '@advisor-kit/runtime';
import type { HookHandler, HookPayload } from '@advisor-kit/runtime/adapter';
import { record } from '@advisor-kit/runtime/journal';
import { loadSettings } from '@advisor-kit/runtime/settings';
import { toolName } from '../places.js';
import { sign } from './proof.js';
import { noSubagents, subagents } from './state.js';

const allowed = Object.keys(subagentRules.tools).map(toolName);

/** Denied attempts count too, so that an advisor that keeps trying is told to stop. */
async function countToolUse(kit: Kit, payload: HookPayload): Promise<number> {
  const agent = String(payload.agent_id);
  const turn = String(payload.turn_id);
  const after = await subagents.update(kit, String(payload.session_id), (state = noSubagents) => {
    const before = state.toolUse[agent];
    const count = (before?.turn === turn ? before.count : 0) + 1;
    return { ...state, toolUse: { ...state.toolUse, [agent]: { turn, count } } };
  });
  return after.toolUse[agent]?.count ?? 0;
}

export const guard: HookHandler = async (payload, kit) => {
  if (payload.agent_type !== subagentRules.name) return sign(kit, 'guard');
  const settings = await loadSettings(kit);
  const limit = settings.tools === 'none' ? 0 : settings['consult.maxToolCalls'];
  if ((await countToolUse(kit, payload)) > limit) {
    return { block: `You may make ${plural(limit, 'tool call')}, and no more. Answer now.` };
  }
  const tool = String(payload.tool_name);
  if (allowed.includes(tool)) return undefined;

  const text = `The advisor subagent was denied ${oneLine(tool, 100)}.`;
  await record(kit, { mode: 'consult', event: 'tool_denied', run: payload.session_id, text });
  return { block: `The advisor only reads. On the advisor-kit server, use ${subagentToolList}.` };
};
