// Starts a plan, and moves it on as executors report and the user answers.
import { isAbsolute, relative } from 'node:path';
import { badInput, keepEnds, oneLine, plural } from '@advisor-kit/core';
import { vendorOfFamily, vendorOfModel } from '@advisor-kit/core/pairing';
import { hierarchyRules } from '@advisor-kit/core/rules/hierarchy';
import { pruneState } from '../system/documents.js';
import { readUserFile } from '../system/files.js';
import type { Kit } from '../system/kit.js';
import { projectRoot, realPath } from '../system/project.js';
import { redact } from '../system/redaction.js';
import { loadSettings } from '../system/settings.js';
import { runChecks } from '../workspace/checks.js';
import { resolveFileArgument } from '../workspace/files.js';
import { progressSince, snapshotIfAble } from '../workspace/follow.js';
import { notCompared, weakenedSince } from '../workspace/gate.js';
import { markMaster } from './hooks.js';
import {
  isRunning,
  type Plan,
  planKey,
  plans,
  recordPlanEvent,
  requirePlan,
  stateOf,
  type Task,
} from './ledger.js';
import {
  advance,
  afterAnswer,
  afterReport,
  mergeTasks,
  readStatus,
  startedSince,
} from './progress.js';
import { type PlanView, viewOf } from './view.js';
import { chooseTiers, mayChange } from './waves.js';

const { limits } = hierarchyRules;

// A plan also works where git can take no snapshot. It then cannot say which files changed.
const currentTree = async (kit: Kit) => (await snapshotIfAble(kit, await loadSettings(kit)))?.tree;
const snapshotOf = (kit: Kit, tree: string) => ({ root: projectRoot(realPath(kit.cwd)), tree });

/** Committed or not. Null where git cannot tell. */
async function changedSince(kit: Kit, tree: string | undefined) {
  if (!tree) return { files: null };
  const settings = await loadSettings(kit);
  const { now, from, change } = await progressSince(kit, settings, snapshotOf(kit, tree));
  const paths = change.files.flatMap(({ path, oldPath }) => (oldPath ? [oldPath, path] : path));
  const isKnown = from && change.files.length <= limits.changedFiles;
  return { files: isKnown ? paths.sort() : null, tree: now?.tree };
}

/**
 * What changed since the last report in the files of no running task, as a concern of the one that
 * reports. Git cannot say who made a change, so the concern names whoever else was at work.
 */
async function strayChanges(kit: Kit, plan: Plan, task: Task): Promise<string | undefined> {
  if (!plan.seen || !isRunning(task)) return undefined;
  const { files } = await changedSince(kit, plan.seen);
  if (!files) return 'Git could not tell whether it changed only its own files.';
  const running = plan.tasks.filter(isRunning);
  const strays = files.filter((path) => !running.some((it) => mayChange(plan, it, path)));
  if (strays.length === 0) return undefined;
  const others = running.filter((it) => it !== task).map(({ id }) => id);
  const beside = others.length > 0 ? ` beside ${oneLine(others.join(', '), 100)}` : '';
  return `Changed outside its files while it ran${beside}: ${oneLine(strays.join(', '), 1000)}`;
}

/**
 * The tests weakened since the plan began that this task answers for: all but those that another
 * task was charged with, or that lie in the files of another executor, which has yet to report.
 */
async function weakenedBy(kit: Kit, plan: Plan, task: Task) {
  if (!plan.base) return [];
  const others = plan.tasks.filter((it) => it !== task);
  const charged = new Set(others.flatMap(({ flags }) => flags.map(({ id }) => id)));
  // A task that names the file has a better claim to it than one that may change any.
  const claim = (it: Task, path: string) =>
    it.files.length === 0 ? 1 : mayChange(plan, it, path) ? 2 : 0;
  const flags = await weakenedSince(kit, await loadSettings(kit), snapshotOf(kit, plan.base));
  return flags.filter(
    ({ id, path }) =>
      !charged.has(id) &&
      !others.some((it) => isRunning(it) && claim(it, path) > claim(task, path)),
  );
}

/**
 * Executors share one tree, so the user's checks mean something only while none is at work. They
 * run outside the plan's lock, since they can take minutes.
 */
async function checkPlan(kit: Kit, plan: Plan): Promise<Plan> {
  const settings = await loadSettings(kit);
  const request = {
    commands: settings.checks,
    journal: { mode: 'hierarchy', run: plan.id },
  } as const;
  const checks = settings.checks.length > 0 ? await runChecks(kit, settings, request) : undefined;
  // What the checks wrote is no executor's doing.
  const seen = await currentTree(kit);
  const key = planKey(plan.project, plan.id);
  return plans.update(kit, key, (stored = plan) => ({ ...stored, checks, seen }));
}

async function announceDispatch(kit: Kit, plan: Plan, started: string[]): Promise<void> {
  const sent = plan.tasks
    .filter(({ id }) => started.includes(id))
    .map(({ id, tier }) => `${id} to ${plan.tiers[tier]} (${tier})`);
  if (sent.length > 0) await recordPlanEvent(kit, plan, 'dispatched', sent.join(', '));
  await markMaster(kit, plan);
}

interface StartRequest {
  plan: string;
  file?: string;
  /** The plan itself, for a worker that cannot write a file. */
  text?: string;
  models?: string[];
  /** How many executors may run together. */
  atOnce?: number;
}

async function readSource(kit: Kit, { file, text }: StartRequest) {
  if ((file === undefined) === (text === undefined)) {
    const remedy = 'See `advisor plan start --help`.';
    throw badInput('bad_input', 'Give the plan once: as FILE or as --text.', remedy);
  }
  const source = file
    ? await readUserFile(await resolveFileArgument(kit, file), limits.plan)
    : text;
  const { readPlan } = await import('./read-plan.js');
  // A file must be known for the same one, however each task spells it.
  const fromProject = (path: string) =>
    isAbsolute(path)
      ? `${relative(projectRoot(kit.cwd), path) || '.'}${path.endsWith('/') ? '/' : ''}`
      : path;
  const tasks = readPlan(source ?? '', file ?? 'The plan');
  return tasks.map((task) => ({ ...task, files: task.files.map(fromProject) }));
}

/** Starts a plan, or picks it up again: whatever has been reported stays. */
export async function startPlan(kit: Kit, request: StartRequest): Promise<PlanView> {
  const { plan: id, models = [] } = request;
  const project = projectRoot(kit.cwd);
  const planned = await readSource(kit, request);
  const vendor = vendorOfModel(kit.worker.model) ?? vendorOfFamily(kit.worker.family) ?? 'claude';
  const { tiers, notices } = chooseTiers(models, vendor);
  let before: Plan | undefined;

  await pruneState(kit);
  let plan = await plans.update(kit, planKey(project, id), async (stored): Promise<Plan> => {
    before = stored;
    const atOnce = request.atOnce ?? (stored ?? hierarchyRules.models[vendor]).atOnce ?? undefined;
    const tasks = advance(mergeTasks(stored?.tasks ?? [], planned), atOnce);
    const updatedAt = kit.now().toISOString();
    const seen = stored?.tasks.some(isRunning) ? stored.seen : await currentTree(kit);
    const changes = { updatedAt, atOnce, tasks, seen };
    if (stored) return { ...stored, ...changes, tiers: models.length > 0 ? tiers : stored.tiers };
    const start = { startedAt: updatedAt, base: seen, filesChanged: seen ? [] : null };
    return { id, project, folder: relative(project, kit.cwd), tiers, ...start, ...changes };
  });

  const started = startedSince(before?.tasks ?? [], plan.tasks);
  const kept = plan.tasks.length - planned.length;
  if (!before) {
    const pairs = Object.entries(tiers).map((pair) => pair.join('='));
    const text = `${plural(planned.length, 'task')}; ${pairs.join(', ')}`;
    await recordPlanEvent(kit, plan, 'started', text);
  } else notices.push('This plan had already started, and its progress is kept.');
  if (kept > 0) notices.push(`It also keeps ${plural(kept, 'task')} that you did not list.`);
  const details = new Map(plan.tasks.map((task) => [task.id, task.details]));
  const late = planned.filter((it) => it.details && it.details !== details.get(it.id));
  if (late.length > 0) {
    const ids = oneLine(late.map((it) => it.id).join(', '), 300);
    notices.push(`A task that has started takes no new details, so these were left out: ${ids}.`);
  }
  const isIdle = !plan.tasks.some(isRunning);
  if (isIdle && plan.checks && plan.checks.result !== 'passed') plan = await checkPlan(kit, plan);
  await announceDispatch(kit, plan, started);
  return viewOf(plan, { notices, started: before ? undefined : started });
}

interface TaskRequest {
  plan: string;
  task: string;
}

const shorten = (text: string) => keepEnds(text, limits.note);
const alreadyReported = 'That was already reported, so nothing changed.';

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
  change: (task: Task, plan: Plan) => Task | Promise<Task>,
): Promise<PlanView> {
  const id = request.task;
  const hasChecks = (await loadSettings(kit)).checks.length > 0;
  let before = await requirePlan(kit, request.plan);
  let stray: string | undefined;

  let plan = await plans.update(
    kit,
    planKey(before.project, before.id),
    async (stored = before) => {
      before = stored;
      const task = requireTask(stored, id);
      let after = await change(task, stored);
      if (after === task) return stored;
      stray = await strayChanges(kit, stored, task);
      if (stray) after = { ...after, concerns: [...after.concerns, stray] };
      const tasks = stored.tasks.map((it) => (it === task ? after : it));
      const othersRun = tasks.some(isRunning);
      const hasWork = tasks.some((it) => stateOf(it) === 'done');
      const endsWave = stateOf(after) !== 'waiting' && !othersRun && hasWork;
      const { files, tree } = await changedSince(kit, stored.base);
      return {
        ...stored,
        tasks: advance(tasks, stored.atOnce),
        filesChanged: files,
        // An answer says nothing of what the executors that are still out have changed.
        seen: othersRun && !isRunning(task) ? stored.seen : tree,
        checks: !endsWave ? stored.checks : hasChecks ? { result: 'due' } : undefined,
        updatedAt: kit.now().toISOString(),
      };
    },
  );

  const started = startedSince(before.tasks, plan.tasks);
  if (plan === before) return viewOf(plan, { started, notices: [alreadyReported] });
  const state = stateOf(requireTask(plan, id));
  const event = state === 'done' || state === 'escalated' ? state : 'retried';
  await recordPlanEvent(kit, plan, event, text, id);
  if (stray) await recordPlanEvent(kit, plan, 'strayed', stray, id);
  if (plan.checks && plan.checks !== before.checks) plan = await checkPlan(kit, plan);
  await announceDispatch(kit, plan, started);
  return viewOf(plan, { started, notices: stray ? [`${id}: ${stray}`] : [] });
}

const remedies = {
  waiting:
    'Report it once a reply has named it. `advisor plan status` shows which tasks are running.',
  escalated: "Pass on the user's decision with `advisor plan answer`.",
  done: 'Further work is a new task: add it with `advisor plan start`.',
};

export async function reportTask(
  kit: Kit,
  request: TaskRequest & { status: string; fix?: boolean; attempt?: number; accept?: string[] },
): Promise<PlanView> {
  const { fix, accept = [] } = request;
  const { status, detail, summary } = readStatus(await redact(kit, request.status));
  const report = { status, detail: shorten(detail), summary: shorten(summary) };
  const reasons = await Promise.all(accept.map((it) => redact(kit, it)));
  const accepts = reasons.map((reason) => ({ flag: reason, reason }));
  const text = [status, report.detail || report.summary].filter(Boolean).join(': ');

  return changeTask(kit, request, text, async (task, plan) => {
    const { attempt = task.attempt } = request;
    if (attempt > task.attempt) {
      throw badInput(
        'unknown_attempt',
        `Task "${task.id}" has had no attempt ${attempt}.`,
        'Pass the attempt that its dispatch named.',
      );
    }
    if (attempt < task.attempt) return task;
    const state = stateOf(task);
    if (state === 'running') {
      const weakened = await weakenedBy(kit, plan, task);
      if (!weakened.includes(notCompared)) {
        return afterReport(task, report, { fix, weakened, accepts });
      }
      // No executor can cure that, so it is the user's to weigh.
      const concerns = [...new Set([...task.concerns, notCompared.text])];
      return afterReport({ ...task, concerns }, report, { fix });
    }
    // A report that arrives twice is no fault, as long as it changes nothing.
    const again = afterReport(task, report, { fix });
    const saysTheSame = stateOf(again) === state && again.concerns.length === task.concerns.length;
    if (state === 'waiting' ? request.attempt !== undefined : saysTheSame) return task;
    throw badInput(
      'not_running',
      `Task "${task.id}" is ${state}, so it has no executor to report on.`,
      remedies[state],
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
  if (!answer.byAgent && view.dispatch.length > 0) {
    view.notices.push(`Now tell your agent to go on with plan "${view.plan}".`);
  }
  return view;
}
