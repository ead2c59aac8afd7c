// A rolling pool: whenever a slot is free, it gets an attempt that waits for one, or else the next
// ready task. When nothing can move, the run ends.
import { noSpend } from '@advisor-kit/core';
import { tick } from '../system/poll.js';
import { needsJudgment } from '../tasks/task.js';
import { landTasks, needsConsent, runAttempt, type Slot } from './attempt.js';
import { followBranch } from './branch.js';
import { reviewBranch } from './branch-review.js';
import { stackCarried } from './carry.js';
import { checkBranchCommit, checkCommit, commandsFor } from './checks.js';
import type { RunContext } from './context.js';
import { carriedTasks, isUnfinished, nextTask } from './graph.js';
import type { Candidate } from './repository.js';
import { type Attempt, currentAttempt, type Task } from './state.js';
import { Halted } from './waits.js';

function newAttempt({ kit, run }: RunContext, task: Task, slot: number): Attempt {
  const last = task.attempts.at(-1);
  // Work that only waited for the user goes on. After a failure the worker starts afresh.
  const keepsWork = needsConsent(last?.setback) || (task.answers.length > 0 && !last?.retried);
  const startedAt = kit.now().toISOString();
  const firstModel = needsJudgment(task) ? run.models.length - 1 : 0;
  return {
    number: task.attempts.length + 1,
    slot,
    model: run.models[task.model ?? firstModel],
    startedAt,
    base: run.head,
    commit: keepsWork && last?.outcome === 'failed' ? last.commit : undefined,
    next: { kind: 'turn' },
    turns: 0,
    failedChecks: 0,
    rounds: 0,
    fileCount: 0,
    spend: noSpend,
    phases: [{ name: 'setup', at: startedAt }],
    files: [],
    checks: [],
    decisions: [],
    requirements: [],
    notes: [],
    accepted: [],
    gaps: [],
    ignored: [],
  };
}

/** Tests that are still carried land if the branch now passes them, and are parked if not. */
async function settleCarried(context: RunContext): Promise<void> {
  const { run, store, stored } = context;
  const { onto, top, tasks } = await stackCarried(context);
  const [first, ...others] = tasks;
  if (first && top) {
    const commands = commandsFor(run, tasks);
    const check = (applied: Candidate) => checkCommit(context, { ...applied, commands, slot: 1 });
    await landTasks(context, [first, ...others], {
      candidate: { ...top, parent: onto },
      commands,
      check,
    });
  }
  for (const task of carriedTasks(stored.tasks))
    await store.park(task, { cause: 'tests_never_passed' });
}

/** What is left to do when no task can start. Returns whether one can afterwards. */
async function finishUp(context: RunContext, skipBranchReview = false): Promise<boolean> {
  const { run, stored, waits } = context;
  await followBranch(context);
  if (nextTask(stored.tasks)) return true;
  if (carriedTasks(stored.tasks).length > 0) await settleCarried(context);
  if (!stored.tasks.some(isUnfinished)) {
    // The last commit may be one of the user's.
    const check = run.redStart ? undefined : await checkBranchCommit(context, run.head);
    if (check) throw waits.end({ cause: 'broken_base', check });
    if (!skipBranchReview) await reviewBranch(context);
  }
  return nextTask(stored.tasks) !== undefined;
}

const lowestFree = (taken: ReadonlySet<number>, from = 1): number =>
  taken.has(from) ? lowestFree(taken, from + 1) : from;

interface Options {
  followList(): Promise<void>;
  /** Aborts the context's signal, with which an error in one attempt ends the others. */
  cancel(): void;
  skipBranchReview?: boolean;
}

/** Returns when nothing can move. */
export async function runTasks(
  context: RunContext,
  { followList, cancel, skipBranchReview }: Options,
): Promise<void> {
  const { kit, run, store, stored, waits } = context;
  const jobs = new Map<Task, Promise<void>>();
  const workerSlots = new Set<number>();
  const queueSlots = new Set<number>();
  const errors: unknown[] = [];
  let wake = () => {};

  function fail(error: unknown): void {
    if (error instanceof Halted || kit.signal.aborted) return;
    errors.push(error);
    cancel();
  }

  function holdSlot(own: number): Slot & { release(): void } {
    let queued: number | undefined;
    workerSlots.add(own);
    return {
      hasLeft: () => queued !== undefined,
      async leave(free) {
        // A single worker must start from the work before its own, and the queue must stay short.
        if (queued || run.jobs === 1 || queueSlots.size >= run.jobs) return queued ?? own;
        const number = lowestFree(queueSlots, run.jobs + 1);
        queueSlots.add(number);
        await free();
        queued = number;
        workerSlots.delete(own);
        wake();
        return number;
      },
      release: () => (queued ? queueSlots.delete(queued) : workerSlots.delete(own)),
    };
  }

  function start(task: Task, attempt: Attempt, number: number, isNew = false): void {
    // A host keeps a conversation by its folder.
    if (attempt.slot !== number)
      Object.assign(attempt, { slot: number, session: undefined, totals: undefined });
    const slot = holdSlot(number);
    async function work(): Promise<void> {
      if (isNew) await store.tellState(task, { slot: number });
      await runAttempt({ ...context, task, attempt, clone: await context.cloneAt(number) }, slot);
    }
    const job = work().catch(fail);
    jobs.set(
      task,
      job.finally(() => {
        jobs.delete(task);
        slot.release();
        wake();
      }),
    );
  }

  /** Returns false when there is nothing to start. */
  function startOne(): boolean {
    const waiting = stored.tasks.flatMap((task) => {
      const attempt = jobs.has(task) ? undefined : currentAttempt(task);
      return attempt ? { task, attempt } : [];
    });
    // An attempt whose work is in a clone has the first claim on that clone's slot.
    const withFreeSlot = waiting.filter(({ attempt }) => !workerSlots.has(attempt.slot));
    const resumed = withFreeSlot.find(({ attempt }) => attempt.clone) ?? withFreeSlot[0];
    // A task can be open again while its last attempt is still ending, as after a drop and a retry.
    const task = resumed ? undefined : nextTask(stored.tasks, (it) => jobs.has(it));
    const free = lowestFree(workerSlots);
    if (resumed) start(resumed.task, resumed.attempt, resumed.attempt.slot);
    else if (task) {
      const attempt = newAttempt(context, task, free);
      task.attempts.push(attempt);
      task.status = { kind: 'active' };
      start(task, attempt, free, true);
    } else if (waiting[0]) start(waiting[0].task, waiting[0].attempt, free);
    return task !== undefined || waiting.length > 0;
  }

  // While the checks fail on the branch, a second task could not pass them either.
  const hasRoom = () => (run.redStart ? jobs.size === 0 : workerSlots.size < run.jobs);

  try {
    while (!kit.signal.aborted) {
      const woken = new Promise<void>((resolve) => {
        wake = resolve;
      });
      await followList();
      const mayStart = async () =>
        (await waits.isRunning()) && !waits.ending() && !kit.signal.aborted;
      while (hasRoom() && (await mayStart()) && startOne());
      if (jobs.size === 0 && waits.ending()) break;
      const isIdle = jobs.size === 0 && (await mayStart()) && !stored.tasks.some(currentAttempt);
      if (!isIdle) await Promise.race([woken, tick(kit.signal)]);
      else if (!(await finishUp(context, skipBranchReview))) break;
    }
  } catch (error) {
    fail(error);
  }
  await Promise.all(jobs.values());
  if (errors.length > 0) throw errors[0];
}
