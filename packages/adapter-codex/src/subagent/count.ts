import { isAdvisorError, plural, stoppedByRule } from '@advisor-kit/core';
import { consultRules } from '@advisor-kit/core/consult';
import { subagentRules } from '@advisor-kit/core/subagent';
import type { Kit } from '@advisor-kit/runtime';
import { type HookHandler, type HookPayload, setMarker } from '@advisor-kit/runtime/adapter';
import { reserveCall } from '@advisor-kit/runtime/budget';
import { record } from '@advisor-kit/runtime/journal';
import { loadSettings } from '@advisor-kit/runtime/settings';
import { spawnedMarker, statusTool } from '../places.js';
import { sign } from './proof.js';
import { noSubagents, type Subagents, subagents } from './state.js';

const maxCalls = consultRules.calls.routine + consultRules.calls.extra;

/** The advisors once this call is counted. Undefined when it addresses another agent. */
function withCall(advisors: Subagents['advisors'], payload: HookPayload) {
  const input = (payload.tool_input ?? {}) as Record<string, string | undefined>;
  const isSpawn = String(payload.tool_name).endsWith('spawn_agent');
  if (isSpawn && input.agent_type !== subagentRules.name) return undefined;

  // A target is an id, a task's name, or that name at the end of a path.
  const name = isSpawn ? input.task_name : String(input.target ?? input.id).replace(/^.*\//, '');
  const known = advisors.findLast(({ task, id }) => name && (task === name || id === name));
  if (!known) return isSpawn ? [...advisors, { task: name, calls: 1 }] : undefined;
  if (known.calls >= maxCalls) {
    throw stoppedByRule(
      'consult_limit',
      `This task has used all ${plural(maxCalls, 'consult')}.`,
      'Go on without the advisor, and tell the user if that matters.',
    );
  }
  // Spawning under a known name makes a replacement, which inherits the count.
  const next = { ...known, calls: known.calls + 1, id: isSpawn ? undefined : known.id };
  return advisors.map((advisor) => (advisor === known ? next : advisor));
}

/** Codex does not tell hooks the subagent's tokens, so the call stays at an unknown price. */
async function reserve(kit: Kit, run: string): Promise<void> {
  const model = 'codex-subagent';
  await reserveCall(kit, await loadSettings(kit), { mode: 'consult', model, fallback: false, run });
  const text = 'The worker asked its advisor subagent.';
  await record(kit, { mode: 'consult', event: 'subagent_call', run, text });
}

export const countCall: HookHandler = async (payload, kit) => {
  if (payload.agent_type === subagentRules.name) return undefined;
  if (payload.tool_name === statusTool) return sign(kit, 'count');
  const session = String(payload.session_id);
  try {
    await subagents.update(kit, session, async (state = noSubagents) => {
      const advisors = withCall(state.advisors, payload);
      if (!advisors) return undefined;
      await reserve(kit, `subagent@${session}`);
      await setMarker(kit, spawnedMarker, session);
      return { ...state, advisors };
    });
    return undefined;
  } catch (error) {
    if (!isAdvisorError(error)) throw error;
    return { block: `${error.message} ${error.remedy}` };
  }
};

/** Learns the id that later calls may use in place of the task's name. */
export const noteStart: HookHandler = async (payload, kit) => {
  const id = String(payload.agent_id);
  await subagents.update(kit, String(payload.session_id), (state) => {
    const newest = state?.advisors.findLast((advisor) => !advisor.id);
    if (!state || !newest || state.advisors.some((advisor) => advisor.id === id)) return state;
    return { ...state, advisors: state.advisors.map((it) => (it === newest ? { ...it, id } : it)) };
  });
  return undefined;
};
