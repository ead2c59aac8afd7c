// Keeps the master from editing, and each executor to its files. Only a host's editing tools are
// seen here; what a shell command changes is found in git at the next report.
import { readFile, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { oneLine } from '@advisor-kit/core';
import { typeToolCall } from '@advisor-kit/core/agents';
import { hierarchyMarkers, hierarchyRules } from '@advisor-kit/core/hierarchy';
import { type HookPayload, markerPath } from '../../agents/hook-conditions.js';
import { clearMarker, placeForMarker } from '../../agents/markers.js';
import type { Kit } from '../../platform/kit.js';
import { pathWithin, realPath, sameFolderAt } from '../../platform/project.js';
import { unlessMissing } from '../../platform/store/files.js';
import { mayChange } from './changed-files.js';
import { recordPlanEvent } from './events.js';
import { type Plan, planKey, plans, subtaskIn } from './ledger.js';

const isOpen = ({ tasks }: Plan) => tasks.some(({ state }) => state !== 'done');

/** An agent that moves a plan on is its master, until the user's next message. */
export async function markMaster(kit: Kit, plan: Plan): Promise<void> {
  const { session } = kit.worker;
  if (!session) return;
  if (!isOpen(plan)) return freeMaster(kit);
  const path = await placeForMarker(kit, hierarchyMarkers.master, session);
  await writeFile(path, planKey(plan.project, plan.id), { mode: 0o600 });
}

export const freeMaster = (kit: Kit): Promise<void> =>
  clearMarker(kit, hierarchyMarkers.master, kit.worker.session ?? '');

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
  const marker = markerPath(kit.home, hierarchyMarkers.master, kit.worker.session ?? '');
  const key = await unlessMissing(readFile(marker, 'utf8'));
  const plan = key ? await plans.read(kit, key) : undefined;
  const idleMinutes = plan ? (kit.now().getTime() - Date.parse(plan.updatedAt)) / 60_000 : 0;
  if (!plan || !isOpen(plan) || idleMinutes > hierarchyRules.abandonedMinutes) {
    await freeMaster(kit);
    return undefined;
  }
  const [path] = editedPaths(kit, plan, payload);
  if (path === undefined) return undefined;
  await recordPlanEvent(kit, plan, 'edit_refused', `the master: ${oneLine(path, 200)}`);
  return `You lead the plan "${plan.id}", so executors make every change. Add a task with \`advisor plan start\`, or end your turn and ask: the user's next message lets you edit again.`;
}

async function refuseExecutor(kit: Kit, payload: HookPayload, transcript: string) {
  const place = await subtaskIn(transcript);
  const plan = place && (await plans.read(kit, place.key));
  const task = place && plan?.tasks[place.index];
  if (!plan || !task) return undefined;
  const strays = editedPaths(kit, plan, payload).filter((path) => !mayChange(plan, task, path));
  if (strays.length === 0) return undefined;
  const named = oneLine(strays.join(', '), 300);
  await recordPlanEvent(kit, plan, 'edit_refused', `${task.id}: ${named}`, { task: task.id });
  return `Your subtask may change only ${oneLine(task.files.join(', '), 1000)}. If it cannot be done without ${named}, end with NEEDS_CONTEXT and name that file.`;
}

/** Why this edit may not be made, if it may not. `transcript` is that of the subagent, if it is one. */
export async function refuseEdit(kit: Kit, payload: HookPayload, transcript: string) {
  if (!payload.agent_id) return refuseMaster(kit, payload);
  const isExecutor = String(payload.agent_type).endsWith(hierarchyRules.executor.agent);
  return isExecutor ? refuseExecutor(kit, payload, transcript) : undefined;
}
