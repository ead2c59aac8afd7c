import { isAbsolute, relative } from 'node:path';
import { badInput, keepEnds, oneLine, plural } from '@advisor-kit/core';
import { vendorOfFamily, vendorOfModel } from '@advisor-kit/core/pairing';
import { hierarchyRules } from '@advisor-kit/core/rules/hierarchy';
import { pruneState } from '../system/documents.js';
import { readUserFile } from '../system/files.js';
import type { Kit } from '../system/kit.js';
import { projectRoot } from '../system/project.js';
import { redact } from '../system/redaction.js';
import { loadSettings } from '../system/settings.js';
import { runChecks } from '../workspace/checks.js';
import { resolveFileArgument } from '../workspace/files.js';
import { changedSince, strayChanges, takeBase } from './changed-files.js';
import { markMaster } from './hooks.js';
import {
  type Plan,
  planKey,
  plans,
  recordDispatch,
  recordPlanEvent,
  requirePlan,
} from './ledger.js';
import { advance, afterAnswer, afterOutcome, mergeTasks, readStatus } from './progress.js';
import { readPlan } from './read-plan.js';
import { chooseTiers } from './tiers.js';
import { type PlanView, viewOf } from './view.js';
import type { PlannedTask, Task } from './waves.js';

// Executors share one tree, so the user's checks mean something only while none is at work.

export const dueChecks = async (kit: Kit): Promise<Plan['checks']> =>
  (await loadSettings(kit)).checks.length > 0 ? { result: 'due' } : undefined;

async function outcomeOf(kit: Kit, { id }: Plan): Promise<Plan['checks']> {
  const settings = await loadSettings(kit);
  const lead = { id, checks: settings.checks };
  if (lead.checks.length === 0) return undefined;
  const outcome = await runChecks(kit, settings, {
    commands: lead.checks,
    journal: { mode: 'hierarchy', run: id },
  });
  if (outcome.result === 'passed') return { result: 'passed' };
  return {
    result: 'failed',
    failure: `\`${oneLine(outcome.command, 200)}\` ${outcome.summary}`,
    output: keepEnds(outcome.output, hierarchyRules.limits.note),
  };
}

/** Runs outside the plan's lock, since checks can take minutes. */
export async function checkPlan(kit: Kit, plan: Plan): Promise<Plan> {
  const checks = await outcomeOf(kit, plan);
  // What the checks wrote is no executor's doing.
  const seen = (await takeBase(kit))?.commit;
  const key = planKey(plan.project, plan.id);
  return plans.update(kit, key, (stored = plan) => ({ ...stored, checks, seen }));
}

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
  const { parsePlan } = await import('./read-plan.js');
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

interface TaskRequest {
  plan: string;
  task: string;
}

const shorten = (text: string) => keepEnds(text, hierarchyRules.limits.note);

function requireTask(plan: Plan, id: string): Task {
  const task = plan.tasks.find((it) => it.id === id);
  if (task) return task;
  throw badInput(
    'unknown_task',
    `Plan "${plan.id}" has no task "${id}".`,
    `Its tasks are: ${oneLine(plan.tasks.map((it) => it.id).join(', '), 300)}`,
  );
}

/** Changes one task under the plan's lock. A change that returns the task itself is a repeat. */
async function changeTask(
  kit: Kit,
  request: TaskRequest,
  text: string,
  change: (task: Task) => Task,
): Promise<PlanView> {
  const found = await requirePlan(kit, request.plan);
  let changed: Task | undefined;
  let started: string[] = [];
  let stray: string | undefined;
  let endsWave = false;

  let plan = await plans.update(kit, planKey(found.project, found.id), async (stored = found) => {
    const task = requireTask(stored, request.task);
    let after = change(task);
    if (after === task) return stored;
    stray = await strayChanges(kit, stored, task);
    if (stray) after = { ...after, concerns: [...after.concerns, stray] };
    const tasks = stored.tasks.map((it) => (it === task ? after : it));
    const next = advance(tasks, stored.atOnce);
    const hasAny = (state: Task['state']) => tasks.some((it) => it.state === state);
    endsWave = after.state !== 'waiting' && !hasAny('running') && hasAny('done');
    changed = after;
    started = next.started;
    const { files, tree } = await changedSince(kit, stored.base);
    // An answer says nothing of what the executors that are still out have changed.
    const keepsSeen = task.state !== 'running' && hasAny('running');
    return {
      ...stored,
      tasks: next.tasks,
      filesChanged: files,
      seen: keepsSeen ? stored.seen : tree,
      checks: endsWave ? await dueChecks(kit) : stored.checks,
      updatedAt: kit.now().toISOString(),
    };
  });

  if (!changed) {
    return viewOf(plan, { started, notices: ['That was already reported, so nothing changed.'] });
  }
  const event = changed.state === 'waiting' ? 'retried' : changed.state;
  await recordPlanEvent(kit, plan, event, `${changed.id}: ${text}`, { task: changed.id });
  const notices = stray ? [`${changed.id}: ${stray}`] : [];
  for (const notice of notices)
    await recordPlanEvent(kit, plan, 'strayed', notice, { task: changed.id });
  if (endsWave && plan.checks) plan = await checkPlan(kit, plan);
  await recordDispatch(kit, plan, started);
  await markMaster(kit, plan);
  return viewOf(plan, { started, notices });
}

const remedies = {
  waiting: 'Report it once a reply has named it. `advisor plan status` shows which tasks are out.',
  escalated: "Pass on the user's decision with `advisor plan answer`.",
  done: 'Further work is a new task: add it with `advisor plan start`.',
};

export async function reportTask(
  kit: Kit,
  request: TaskRequest & { status: string; fix?: boolean; attempt?: number },
): Promise<PlanView> {
  const { status, detail, summary } = readStatus(await redact(kit, request.status));
  const outcome = { status, detail: shorten(detail), summary: shorten(summary), fix: request.fix };
  const text = [status, outcome.detail || outcome.summary].filter(Boolean).join(': ');

  return changeTask(kit, request, text, (task) => {
    const { attempt = task.attempt } = request;
    if (attempt > task.attempt) {
      throw badInput(
        'unknown_attempt',
        `Task "${task.id}" has had no attempt ${attempt}.`,
        'Pass the attempt that its dispatch named.',
      );
    }
    if (attempt < task.attempt) return task;
    if (task.state === 'running') return afterOutcome(task, outcome);
    const again = afterOutcome(task, outcome);
    const addsConcern = again.concerns.some((concern) => !task.concerns.includes(concern));
    if (task.state !== 'waiting' && again.state === task.state && !addsConcern) return task;
    if (task.state === 'waiting' && request.attempt !== undefined) return task;
    throw badInput(
      'not_running',
      `Task "${task.id}" is ${task.state}, so it has no executor to report on.`,
      remedies[task.state],
    );
  });
}

export async function answerTask(
  kit: Kit,
  request: TaskRequest & { answer: string; done?: boolean },
): Promise<PlanView> {
  const text = shorten(await redact(kit, request.answer));
  const answer = { text, done: request.done, byAgent: kit.caller === 'agent' };
  const view = await changeTask(kit, request, `answered: ${text}`, (task) =>
    afterAnswer(task, answer),
  );
  if (answer.byAgent || view.dispatch.length === 0) return view;
  return {
    ...view,
    notices: [...view.notices, `Now tell your agent to go on with plan "${view.plan}".`],
  };
}
