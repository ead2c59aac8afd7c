// What the hierarchy's hooks in Claude Code and Codex have in common.
import { createReadStream } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import { oneLine, plural, priced, totalTokens, type Usage } from '@advisor-kit/core';
import { typeToolCall } from '@advisor-kit/core/agents';
import { hierarchyRules } from '@advisor-kit/core/rules/hierarchy';
import * as z from 'zod';
import { type HookPayload, markerPath } from '../agents/hook-conditions.js';
import type { HookHandler, HookResult } from '../agents/hooks.js';
import { clearMarker, prepareMarkerPath, setMarker } from '../agents/markers.js';
import { defineDocuments } from '../system/documents.js';
import { unlessMissing, writePrivateFile } from '../system/files.js';
import type { Kit } from '../system/kit.js';
import { pathWithin, realPath, sameFolderAt } from '../system/project.js';
import { loadSettings } from '../system/settings.js';
import { type Plan, planKey, plans, recordPlanEvent, stateOf, subtaskIn } from './ledger.js';
import { mayChange } from './waves.js';

const { advisor, executor, markers } = hierarchyRules;

/** For each conversation: the counts by executor, and by subtask where no ledger has it. */
const counts = defineDocuments({
  name: 'plan-consults',
  version: 1,
  schema: z.record(z.string(), z.number()),
});

const limit = executor.consults;
const usedUp = `This subtask has had its ${plural(limit, 'consult')}. Go on alone, or end with BLOCKED and the reason.`;

/** Undefined when no ledger has the subtask. */
async function takeFromLedger(kit: Kit, subtask: string): Promise<boolean | undefined> {
  const place = subtaskIn(subtask);
  if (!place) return undefined;
  let granted: boolean | undefined;
  const plan = await plans.update(kit, place.key, (stored) => {
    const task = stored?.tasks[place.index];
    granted = task && task.consults < limit;
    if (!stored || !task || !granted) return stored;
    const tasks = stored.tasks.with(place.index, { ...task, consults: task.consults + 1 });
    return { ...stored, tasks };
  });
  const task = plan?.tasks[place.index];
  if (plan && task) {
    const text = granted ? `consult ${task.consults} of ${limit}` : 'no consults left';
    await recordPlanEvent(kit, plan, granted ? 'consulted' : 'consult_refused', text, task.id);
  }
  return granted;
}

/**
 * Counts the start of an advisor whose subtask is named in `text`, or denies it. A new executor
 * inherits its subtask's count, and a new subtask name earns an executor nothing.
 */
export async function admitConsult(kit: Kit, { session_id, agent_id }: HookPayload, text: string) {
  const subtask = /(?<![a-z0-9])ah_(?:[0-9a-f]{12}_\d{1,5}|[a-z0-9]{1,40})/.exec(text)?.[0];
  if (!subtask) {
    return denyTool('Name your subtask, as the executor skill shows. The name starts with "ah_".');
  }
  // The master has no agent id.
  const asker = agent_id ? `executor:${agent_id}` : undefined;
  let granted = false;

  await counts.update(kit, session_id ?? '', async (used = {}) => {
    const hasRoom = (key: string) => (used[key] ?? 0) < limit;
    const plusOne = (key: string) => ({ [key]: (used[key] ?? 0) + 1 });
    if (asker && !hasRoom(asker)) return used;
    granted = (await takeFromLedger(kit, subtask)) ?? hasRoom(subtask);
    return granted ? { ...used, ...plusOne(subtask), ...(asker && plusOne(asker)) } : used;
  });
  return granted ? undefined : denyTool(usedUp);
}

/** No hook says what a subagent was asked, but its transcript opens with its name or its brief. */
async function subtaskOf(transcript: string) {
  const head = await unlessMissing(textOf(createReadStream(transcript, { end: 1_000_000 })));
  return subtaskIn(head ?? '');
}

// Keeps the master from editing, and each executor to its files. Only a host's editing tools are
// seen here; what a shell command changes is found in git at the next report.

/** A plan with no report for this long counts as abandoned, and its master may edit again. */
const abandonedMinutes = 120;

const isOpen = ({ tasks }: Plan) => tasks.some((task) => stateOf(task) !== 'done');

/** An agent that moves a plan on is its master, until the user's next message. */
export async function markMaster(kit: Kit, plan: Plan): Promise<void> {
  const { session } = kit.worker;
  if (!session) return;
  if (!isOpen(plan)) return freeMaster(kit);
  const path = await prepareMarkerPath(kit, markers.master, session);
  await writePrivateFile(path, planKey(plan.project, plan.id));
}

export const freeMaster = (kit: Kit): Promise<void> =>
  clearMarker(kit, markers.master, kit.worker.session ?? '');

/** From the top of the project. Files outside it, such as an agent's notes, are left out. */
function editedPaths(kit: Kit, { project }: Plan, payload: HookPayload): string[] {
  const { paths = [] } = typeToolCall(kit.worker.host ?? '', payload.tool_name, payload.tool_input);
  return paths.flatMap((given) => {
    const path = resolve(kit.cwd, given);
    const root = sameFolderAt(project, path) ?? project;
    const real = join(realPath(dirname(path)), basename(path));
    return pathWithin(root, path) ?? pathWithin(realPath(root), real) ?? [];
  });
}

async function refuseMaster(kit: Kit, payload: HookPayload): Promise<string | undefined> {
  const marker = markerPath(kit.home, markers.master, kit.worker.session ?? '');
  const key = await unlessMissing(readFile(marker, 'utf8'));
  const plan = key ? await plans.read(kit, key) : undefined;
  const idleMinutes = plan ? (kit.now().getTime() - Date.parse(plan.updatedAt)) / 60_000 : 0;
  if (!plan || !isOpen(plan) || idleMinutes > abandonedMinutes) {
    await freeMaster(kit);
    return undefined;
  }
  const [path] = editedPaths(kit, plan, payload);
  if (path === undefined) return undefined;
  await recordPlanEvent(kit, plan, 'edit_refused', `the master: ${oneLine(path, 200)}`);
  return `You lead the plan "${plan.id}", so executors make every change. Add a task with \`advisor plan start\`, or end your turn and ask: the user's next message lets you edit again.`;
}

async function refuseExecutor(kit: Kit, payload: HookPayload, transcript: string) {
  const place = await subtaskOf(transcript);
  const plan = place && (await plans.read(kit, place.key));
  const task = place && plan?.tasks[place.index];
  if (!plan || !task) return undefined;
  const strays = editedPaths(kit, plan, payload).filter((path) => !mayChange(plan, task, path));
  if (strays.length === 0) return undefined;
  const named = oneLine(strays.join(', '), 300);
  await recordPlanEvent(kit, plan, 'edit_refused', named, task.id);
  return `Your subtask may change only ${oneLine(task.files.join(', '), 1000)}. If it cannot be done without ${named}, end with NEEDS_CONTEXT and name that file.`;
}

/** Why this edit may not be made, if it may not. `transcript` is that of the subagent, if it is one. */
export async function refuseEdit(kit: Kit, payload: HookPayload, transcript: string) {
  if (!payload.agent_id) return refuseMaster(kit, payload);
  const isExecutor = String(payload.agent_type).endsWith(executor.agent);
  return isExecutor ? refuseExecutor(kit, payload, transcript) : undefined;
}

/** Without a reason, the call goes ahead. */
export function denyTool(permissionDecisionReason: string | undefined): HookResult | undefined {
  if (permissionDecisionReason === undefined) return undefined;
  const denial = { permissionDecision: 'deny', permissionDecisionReason };
  return { output: { hookSpecificOutput: { hookEventName: 'PreToolUse', ...denial } } };
}

export function toolArgument(payload: HookPayload, name: string): string {
  const value = (payload.tool_input as Record<string, unknown> | null | undefined)?.[name];
  return typeof value === 'string' ? value : '';
}

export const markAdvisor: HookHandler = async ({ agent_id }, kit) => {
  await setMarker(kit, advisor.agent, String(agent_id));
  return undefined;
};

/** A follow-up would be a consult that nobody counts. */
export const denyFollowUp: HookHandler = async () =>
  denyTool('An advisor answers once. Start a new one, which counts as a consult.');

// Subagents run on the host's bill, so their cost is read from what the host wrote down.

/** `usage` is all that the subagent has used, so one that ends twice counts once. */
export async function recordRun(kit: Kit, payload: HookPayload, usage?: Usage): Promise<undefined> {
  const place = await subtaskOf(String(payload.agent_transcript_path));
  if (!place || !usage || totalTokens(usage) === 0) return;
  const model = kit.worker.model ?? 'an unknown model';
  const role = String(payload.agent_type).endsWith(advisor.agent) ? 'advisor' : 'executor';
  const dollars = priced(usage, (await loadSettings(kit)).prices[model]).costUsd;
  const run = { role, model, tokens: totalTokens(usage), dollars } as const;
  const ended = { [String(payload.agent_id)]: run };
  await plans.update(kit, place.key, (it) => it && { ...it, runs: { ...it.runs, ...ended } });
}
