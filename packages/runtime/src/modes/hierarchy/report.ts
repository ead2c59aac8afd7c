import { badInput, keepEnds, oneLine } from '@advisor-kit/core';
import {
  advance,
  afterAnswer,
  afterOutcome,
  hierarchyRules,
  readStatus,
  type Task,
} from '@advisor-kit/core/hierarchy';
import type { Kit } from '../../platform/kit.js';
import { redact } from '../../platform/redaction/index.js';
import { changedSince, strayChanges } from './changed-files.js';
import { checkPlan, dueChecks } from './checks.js';
import { markMaster } from './edits.js';
import { recordDispatch, recordPlanEvent } from './events.js';
import { type Plan, planKey, plans, requirePlan } from './ledger.js';
import { type PlanView, viewOf } from './view.js';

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
