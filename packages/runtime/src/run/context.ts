// What the parts of a running run share.
import { join, relative } from 'node:path';
import { runRules } from '@advisor-kit/core/rules/run';
import type { Settings } from '@advisor-kit/core/settings';
import type { WorkerAdapter } from '../agents/adapter.js';
import type { HeadlessHost } from '../agents/headless.js';
import type { Kit } from '../system/kit.js';
import { projectRoot, realPath } from '../system/project.js';
import { openSandbox } from '../system/sandbox.js';
import { openCheckouts } from './checkout.js';
import { type Clone, openClone, removeTrees } from './clone.js';
import { openMergeQueue } from './merge-queue.js';
import { openRepository } from './repository.js';
import { type Attempt, currentAttempt, type Run, runFolder, type Task } from './state.js';
import { inOrder, type RunStore } from './store.js';
import { workerEnv } from './supervise.js';
import { openWaits } from './waits.js';
import { prepareWorker } from './worker.js';

export interface RunWorker {
  adapter: WorkerAdapter;
  host: HeadlessHost;
}

/** What keeps the servers and databases of simultaneous workers and checks apart. */
export function slotEnv({ id }: Run, slot: number) {
  const { first, count, blocks } = runRules.ports;
  const block = Number.parseInt(id.slice(-6), 16) % blocks;
  // A candidate in the merge queue has a slot of its own, after those of the workers.
  const port = first + (block * runRules.maxJobs * 2 + slot - 1) * count;
  return {
    ADVISOR_SLOT: `${slot}`,
    ADVISOR_PORT_FIRST: `${port}`,
    ADVISOR_PORT_LAST: `${port + count - 1}`,
  };
}

function oncePerSlot<T>(make: (slot: number) => Promise<T>) {
  const made = new Map<number, Promise<T>>();
  return (slot: number): Promise<T> => {
    const value = made.get(slot) ?? make(slot);
    made.set(slot, value);
    return value;
  };
}

/**
 * `kit` works in the user's own folder, whose settings and journal are the run's. A command that only
 * rewrites the branch needs no `worker`.
 */
export async function openContext(
  kit: Kit,
  settings: Settings,
  store: RunStore,
  worker?: RunWorker,
) {
  const { run } = store.stored;
  const project = projectRoot(run.cwd);
  const repo = await openRepository(kit, { project, run: run.id, branch: run.branch });
  const subjects = await repo.subjects(run.base);
  const sandbox = await openSandbox(kit, { project, writable: run.writable, enabled: run.sandbox });
  const folder = runFolder({ home: realPath(kit.home) }, run.id);
  const trees = {
    kit,
    settings,
    repo,
    sandbox,
    folder,
    setup: run.setup,
    subfolder: relative(project, run.cwd),
    include: worker?.host.projectFiles ?? [],
  };
  const checkouts = openCheckouts(trees);
  const cloneAt = oncePerSlot((slot) => openClone(trees, slot));
  return {
    kit,
    settings,
    store,
    stored: store.stored,
    run,
    repo,
    trees,
    checkouts,
    cloneAt,
    /** Reads the project's settings, so the slot's clone must have been started. */
    workerAt: oncePerSlot(async (slot) => {
      if (!worker) throw new Error('This context has no worker.');
      const { root: clone, cwd, env } = await cloneAt(slot);
      return prepareWorker({ ...kit, env }, worker.adapter, {
        run: run.id,
        project,
        clone,
        folder: cwd,
        sandbox,
        files: join(folder, `slot-${slot}`),
        env: { ...workerEnv(run.id, slot), ...slotEnv(run, slot) },
      });
    }),
    waits: openWaits(kit, store),
    land: openMergeQueue(checkouts, () => run.head),
    /** Whatever reads or moves the branch, and changes the record to match, runs in here. */
    onBranch: inOrder(),
    /** From before the run, so that its own commits set no style. */
    subjects,
    /** Each tree with a command that has passed on it. */
    passed: new Set<string>(),
    /** By slot, the dollars that a turn under way may spend. */
    allowances: new Map<number, number>(),
    /** The latest tasks that failed in one way, with no commit since. */
    failing: { mark: '', tasks: [] as number[] },
    /** A task in hand keeps its clone, with what the setup made and the worker's conversation. */
    async close(): Promise<void> {
      const evenAfterCtrlC = { ...kit, signal: new AbortController().signal };
      try {
        if (!store.stored.tasks.some(currentAttempt))
          await removeTrees({ ...trees, kit: evenAfterCtrlC });
      } finally {
        await sandbox.close();
      }
    },
  };
}

export type RunContext = Awaited<ReturnType<typeof openContext>>;

/** An attempt at work. */
export interface Job extends RunContext {
  task: Task;
  attempt: Attempt;
  clone: Clone;
}

export async function enterPhase(
  { kit, store, task, attempt }: Job,
  name: Attempt['phases'][number]['name'],
): Promise<void> {
  if (attempt.phases.at(-1)?.name !== name)
    attempt.phases.push({ name, at: kit.now().toISOString() });
  attempt.doing = undefined;
  await store.save(task);
}

/** The user has dropped the task, taken it off the list, or committed it themselves. */
export const isWithdrawn = ({ task }: Pick<Job, 'task'>): boolean =>
  task.status.kind !== 'active' || task.removed === true;
