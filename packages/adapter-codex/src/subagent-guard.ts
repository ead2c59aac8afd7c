import { isAdvisorError, oneLine, plural, stoppedByRule } from '@advisor-kit/core';
import { composeBrief } from '@advisor-kit/core/advisor';
import { consultRules } from '@advisor-kit/core/rules/consult';
import { subagentRules } from '@advisor-kit/core/rules/subagent';
import type { Kit } from '@advisor-kit/runtime';
import { reserveCall } from '@advisor-kit/runtime/advisor/budget';
import type { HookPayload } from '@advisor-kit/runtime/agents/hook-conditions';
import type { HookHandler } from '@advisor-kit/runtime/agents/hooks';
import { clearMarker, hasMarker, setMarker } from '@advisor-kit/runtime/agents/markers';
import { defineDocuments } from '@advisor-kit/runtime/system/documents';
import { record } from '@advisor-kit/runtime/system/journal';
import { loadSettings } from '@advisor-kit/runtime/system/settings';
import * as z from 'zod';
import { spawnedMarker, statusTool, toolName } from './paths.js';

const subagentToolList = Object.entries(subagentRules.tools)
  .map(([tool, purpose]) => `${tool} to ${purpose}`)
  .join(', ');

export const subagentBrief = (guidance: readonly string[]): string =>
  composeBrief({
    brief: `${consultRules.brief}\n\nThe shell and all other tools are denied to you. On the advisor-kit MCP server, use ${subagentToolList}.`,
    sameFamily: true,
    guidance,
  });

const schema = z.object({
  advisors: z.array(
    z.object({
      /** The `task_name` that it was spawned with. Older models give none. */
      task: z.string().optional(),
      /** Known once it has started. */
      id: z.string().optional(),
      calls: z.number(),
    }),
  ),
  /** By agent id, for the turn that it is on. */
  toolUse: z.record(z.string(), z.object({ turn: z.string(), count: z.number() })),
});

type Subagents = z.infer<typeof schema>;

const noSubagents: Subagents = { advisors: [], toolUse: {} };

/** By conversation. */
const subagents = defineDocuments({ name: 'codex-subagents', version: 1, schema });

// Trust can be listed and the hooks still be off, for instance under `--disable hooks`. A hook
// that has just run in this very conversation is better evidence.

const marker = 'codex-hook-ran';
const provingHooks = ['guard', 'count'] as const;
const keyOf = (kit: Kit, hook: string) => `${hook}-${kit.worker.session}`;

async function markHookRan(kit: Kit, hook: (typeof provingHooks)[number]): Promise<undefined> {
  await setMarker(kit, marker, keyOf(kit, hook));
}

/** Whether both hooks ran for the call that is being served. */
export async function hooksJustRan(kit: Kit): Promise<boolean> {
  const keys = provingHooks.map((hook) => keyOf(kit, hook));
  const ran = keys.every((key) => hasMarker(kit, marker, key));
  await Promise.all(keys.map((key) => clearMarker(kit, marker, key)));
  return ran;
}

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
  if (payload.agent_type !== subagentRules.name) return markHookRan(kit, 'guard');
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
  if (payload.tool_name === statusTool) return markHookRan(kit, 'count');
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
