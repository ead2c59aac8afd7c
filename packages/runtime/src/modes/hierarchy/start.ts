import { isAbsolute, relative } from 'node:path';
import { badInput, plural } from '@advisor-kit/core';
import {
  advance,
  chooseTiers,
  hierarchyRules,
  mergeTasks,
  type PlannedTask,
  readPlan,
} from '@advisor-kit/core/hierarchy';
import { vendorOfFamily, vendorOfModel } from '@advisor-kit/core/models';
import type { Kit } from '../../platform/kit.js';
import { projectRoot } from '../../platform/project.js';
import { readUserFile } from '../../platform/store/files.js';
import { pruneState } from '../../platform/store/prune.js';
import { resolveFileArgument } from '../../workspace/files.js';
import { takeBase } from './changed-files.js';
import { checkPlan } from './checks.js';
import { markMaster } from './edits.js';
import { recordDispatch, recordPlanEvent } from './events.js';
import { type Plan, planKey, plans } from './ledger.js';
import { type PlanView, viewOf } from './view.js';

export interface StartRequest {
  plan: string;
  file?: string;
  /** The plan itself, for a worker that cannot write a file. */
  text?: string;
  models?: string[];
  /** How many executors may run together. */
  atOnce?: number;
}

async function readSource(kit: Kit, { file, text }: StartRequest): Promise<unknown> {
  const { parsePlan } = await import('./parse-plan.js');
  if (text !== undefined && file === undefined) return parsePlan(text, 'The plan');
  if (file === undefined || text !== undefined) {
    throw badInput(
      'bad_input',
      'Give the plan once: as FILE or as --text.',
      'See `advisor plan start --help`.',
    );
  }
  const path = await resolveFileArgument(kit, file);
  return parsePlan((await readUserFile(path, hierarchyRules.limits.plan)) ?? '', file);
}

/** So that a file is known for the same one, however each task spells it. */
const withPathsFrom = (project: string) => (task: PlannedTask) => ({
  ...task,
  files: task.files.map((file) =>
    isAbsolute(file) ? `${relative(project, file) || '.'}${file.endsWith('/') ? '/' : ''}` : file,
  ),
});

/** Starts a plan, or picks it up again: whatever has been reported stays. */
export async function startPlan(kit: Kit, request: StartRequest): Promise<PlanView> {
  const project = projectRoot(kit.cwd);
  const read = readPlan(await readSource(kit, request));
  const planned = read.tasks.map(withPathsFrom(project));
  const vendor =
    vendorOfModel(kit.worker.model) ??
    vendorOfFamily(kit.worker.family) ??
    hierarchyRules.usualVendor;
  const chosen = chooseTiers(request.models ?? [], vendor);
  const notices = [...read.notices, ...chosen.notices];
  let started: string[] = [];
  let isNew = false;

  await pruneState(kit);
  let plan = await plans.update(
    kit,
    planKey(project, request.plan),
    async (stored): Promise<Plan> => {
      const atOnce = request.atOnce ?? (stored ?? hierarchyRules.models[vendor]).atOnce;
      const next = advance(mergeTasks(stored?.tasks ?? [], planned), atOnce);
      const now = kit.now().toISOString();
      started = next.started;
      isNew = !stored;
      const tiers = stored && !request.models?.length ? stored.tiers : chosen.tiers;
      const changes = { updatedAt: now, tiers, atOnce, tasks: next.tasks };
      if (stored?.tasks.some(({ state }) => state === 'running')) return { ...stored, ...changes };
      const base = await takeBase(kit);
      if (stored) return { ...stored, ...changes, seen: base?.commit };
      return {
        id: request.plan,
        project,
        startedAt: now,
        base,
        seen: base?.commit,
        folder: relative(project, kit.cwd),
        filesChanged: base && [],
        ...changes,
      };
    },
  );

  const kept = plan.tasks.length - planned.length;
  if (!isNew) notices.push('This plan had already started, and its progress is kept.');
  if (kept > 0) notices.push(`It also keeps ${plural(kept, 'task')} that you did not list.`);
  if (isNew) {
    const tiers = Object.entries(plan.tiers).map((pair) => pair.join('='));
    await recordPlanEvent(
      kit,
      plan,
      'started',
      `${plural(planned.length, 'task')}; ${tiers.join(', ')}`,
    );
  }
  const isIdle = plan.tasks.every(({ state }) => state !== 'running');
  if (isIdle && plan.checks && plan.checks.result !== 'passed') plan = await checkPlan(kit, plan);
  await recordDispatch(kit, plan, started);
  await markMaster(kit, plan);
  return viewOf(plan, { notices, started: isNew ? started : undefined });
}
