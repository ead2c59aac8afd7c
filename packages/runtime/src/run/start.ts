// Starts a run or resumes one. Whatever would make it fail later is found before anything is spent: a
// sandbox, signer, setup or check that does not work, and a worker that runs no hooks.
import { randomBytes } from 'node:crypto';
import { basename } from 'node:path';
import {
  badInput,
  describeError,
  failed,
  isAdvisorError,
  oneLine,
  plural,
  stoppedByRule,
} from '@advisor-kit/core';
import type { Choice } from '@advisor-kit/core/pairing';
import type { Settings } from '@advisor-kit/core/settings';
import { chooseAdvisor } from '../advisor/choose.js';
import type { HeadlessWorker } from '../agents/headless.js';
import { limitsOf } from '../lead/controls.js';
import { errorWait } from '../lead/step.js';
import { makePrivateFolder } from '../system/files.js';
import type { Kit } from '../system/kit.js';
import { withLock } from '../system/lock.js';
import { tick } from '../system/poll.js';
import { pathWithin, projectRoot, realPath } from '../system/project.js';
import { sandboxChoice, sandboxHint } from '../system/sandbox.js';
import { loadSettings } from '../system/settings.js';
import { startNotices } from '../tasks/account.js';
import { loadTasks } from '../tasks/load.js';
import { type Backlog, goalTask } from '../tasks/task.js';
import { checkLine, type FailedCheck } from '../workspace/check-result.js';
import { suggestionsFor } from '../workspace/suggestions.js';
import { releaseLandedWork, setWorkAside } from './attempt.js';
import { followBranch, skipEarlierWork } from './branch.js';
import { checkBranchCommit, withOutput } from './checks.js';
import { openContext, type RunContext, type RunWorker } from './context.js';
import {
  changeTerms,
  readRun,
  refuseIfCleaned,
  requireFolder,
  takeRequests,
  takeRewrites,
} from './controls.js';
import { checkoutHint } from './environment.js';
import { isUnfinished } from './graph.js';
import { branchOfCheckout, followList, tellOfNewTasks } from './list.js';
import { startingPoint, withOwnGit } from './repository.js';
import { rewriteBranch } from './rewrite.js';
import { runTasks } from './scheduler.js';
import {
  currentAttempt,
  forgetOldRuns,
  ownsBranch,
  type Run,
  runLock,
  type StoredRun,
  untouched,
} from './state.js';
import { openStore, type RunStore } from './store.js';
import { retireWorktree } from './upgrade.js';
import { noteAdvisor, pairingRequestOf } from './verdict.js';
import { proveWorker } from './worker.js';

/** A command that acts on a run at rest holds its lock for a moment. */
const lockWaitMs = 2000;

/** What the user may say at the start, and again at a resume. */
export interface RunOptions
  extends Partial<
    Pick<Run, 'constraints' | 'allow' | 'checks' | 'limits' | 'setup' | 'models' | 'redStart'> &
      Pick<Run, 'jobs' | 'sandbox' | 'writable'>
  > {
  choice?: Choice;
  retry?: boolean;
}

export interface RunRequest extends RunOptions {
  goal?: string;
  /** As typed after `--tasks`. Without them or `backlog`, the goal is the one task. */
  sources?: string[];
  /** A review's notes as tasks. */
  backlog?: Backlog;
  /** The caller reviews the finished branch, so the run does not. */
  skipBranchReview?: boolean;
  /** The commit to start from, in place of the user's last. */
  base?: string;
  fromUncommitted?: boolean;
  branch?: string;
}

export interface RunWatcher {
  /** Nothing has been spent since the start or resume. The run keeps changing `stored`. */
  onReady(stored: StoredRun, worker: HeadlessWorker, notices: string[]): Promise<void>;
}

/** The first clone is paid for here, and is the first task's too. */
async function proveFirstSlot(context: RunContext): Promise<HeadlessWorker> {
  const { kit, run, trees } = context;
  const clone = await context.cloneAt(1);
  if (!clone.task || clone.task === 'start') {
    const start = () => clone.start({ name: 'start', base: run.head });
    // A registry fails now and then.
    const failure = (await start()).setup && (await start()).setup;
    await clone.release();
    if (failure) {
      throw failed(
        'setup_failed',
        withOutput(`The setup ${checkLine(failure)}.`, failure),
        sandboxHint(trees.sandbox, failure.output) ??
          'It runs in a fresh clone, which has only your committed files. Correct --setup or, if it needs a file that git ignores, list that in a file called .worktreeinclude.',
      );
    }
  }
  const prepared = await context.workerAt(1);
  kit.progress(`Proving that ${prepared.name} runs the guard`);
  await proveWorker(prepared);
  return prepared.worker;
}

function redStartError({ run, trees }: RunContext, failure: FailedCheck) {
  const setup = suggestionsFor(run.cwd)?.setup;
  const example = setup && !run.setup ? `, as in --setup "${setup}"` : '';
  const remedy = `The run starts from your last commit, without ignored or uncommitted files. Commit a fix, or prepare the tree with --setup${example}. If making the checks pass is the job, add --red-start.`;
  return stoppedByRule(
    'red_start',
    withOutput(
      `The check ${checkLine(failure)} before any work, so no task could pass. Nothing was spent.`,
      failure,
    ),
    [checkoutHint(trees, failure.output) ?? sandboxHint(trees.sandbox, failure.output), remedy]
      .filter(Boolean)
      .join(' '),
  );
}

/** Returns the worker, and the check that fails on the tip although that is not allowed. */
async function proveAll(context: RunContext) {
  const { kit, run, repo } = context;
  await repo.proveSigner();
  kit.progress('Checking the start');
  const checking = checkBranchCommit(context, run.head);
  // Both must have ended before a refusal removes their folders.
  const [proof] = await Promise.allSettled([proveFirstSlot(context), checking]);
  if (proof.status === 'rejected') throw proof.reason;
  const failure = await checking;
  run.redStart &&= failure !== undefined;
  return { worker: proof.value, failure: run.redStart ? undefined : failure };
}

/** A task file is read from the user's checkout, so it need not be committed. */
async function hasUncommittedWork({ repo, run }: RunContext): Promise<boolean> {
  const lists = run.sources.flatMap((it) => pathWithin(realPath(repo.project), it) || []);
  const others = lists.map((it) => `:(exclude,literal)${it}`);
  const args = ['--no-literal-pathspecs', 'status', '--porcelain', '--', ...others];
  return Boolean(await repo.git.ask(args));
}

/** A run that nothing drives must not look as if it were running. */
async function recordEnd(
  kit: Kit,
  store: RunStore,
  context: RunContext | undefined,
  error: unknown,
) {
  const { run, tasks } = store.stored;
  const wait = error
    ? errorWait(error, 'internal_error', 'The run failed')
    : context?.waits.ending();
  if (run.status.kind === 'stopped') return;
  if (kit.signal.aborted) await store.setStatus({ kind: 'paused', by: 'signal' });
  else if (wait) await store.setStatus({ kind: 'waiting', wait });
  else if (tasks.some(isUnfinished))
    await store.setStatus({ kind: 'waiting', wait: { cause: 'parked' } });
  else await store.setStatus({ kind: 'done', at: kit.now().toISOString() });
}

interface Session {
  store: RunStore;
  settings: Settings;
  worker: RunWorker;
  watcher: RunWatcher;
  isNew: boolean;
  skipBranchReview?: boolean;
  /** Ends with the run ready for its first task, and returns what the user is told. */
  prepare(context: RunContext): Promise<{ worker: HeadlessWorker; notices: string[] }>;
}

/** Call it with the run's lock held. */
async function runSession(caller: Kit, session: Session) {
  const { store, settings, worker, watcher, isNew, skipBranchReview, prepare } = session;
  const { run } = store.stored;
  const stopping = new AbortController();
  const kit = { ...caller, signal: AbortSignal.any([caller.signal, stopping.signal]) };
  const stopListening = new AbortController();
  async function listen(take: () => Promise<void>): Promise<void> {
    while (!stopListening.signal.aborted) {
      await take().catch((error) => kit.signal.aborted || kit.warn(describeError(error)));
      if (run.status.kind === 'stopped') stopping.abort();
      await tick(stopListening.signal);
    }
  }
  const listeners = [listen(() => takeRequests(caller, store, true))];
  let context: RunContext | undefined;
  let isRefused = isNew;
  let error: unknown;
  try {
    context = await openContext(kit, settings, store, worker);
    const following = followList(kit, store, isNew);
    const ready = await prepare(context);
    isRefused = false;
    await following();
    await watcher.onReady(store.stored, ready.worker, ready.notices);
    const rewrite = rewriteBranch.bind(undefined, context);
    listeners.push(listen(() => takeRewrites(caller, store, rewrite)));
    await runTasks(context, {
      followList: following,
      cancel: () => stopping.abort(),
      skipBranchReview,
    });
  } catch (thrown) {
    error = caller.signal.aborted || run.status.kind === 'stopped' ? undefined : thrown;
  }
  stopListening.abort();
  await Promise.all(listeners);

  if (isRefused) {
    const text = error ? oneLine(describeError(error), 600) : 'It was interrupted.';
    await store.setStatus({
      kind: 'stopped',
      at: kit.now().toISOString(),
      why: { cause: 'refused', text },
    });
  } else await recordEnd(caller, store, context, error);
  await context?.close();
  if (error) throw error;
}

async function withRunLock(kit: Kit, id: string, work: () => Promise<void>): Promise<void> {
  let isHeld = false;
  const held = () => {
    isHeld = true;
    return work();
  };
  await withLock(kit, runLock(id), held, { waitMs: lockWaitMs }).catch((error: unknown) => {
    if (isHeld || !isAdvisorError(error)) throw error;
    throw stoppedByRule(
      'run_active',
      `${id} is running in another terminal.`,
      `Watch it with \`advisor status\`, or end it with \`advisor lead stop ${id}\`.`,
    );
  });
}

async function backlogOf(kit: Kit, { sources = [], backlog, goal = '' }: RunRequest) {
  if (sources.length === 0) {
    return {
      list: backlog ?? { tasks: [goalTask(goal)], context: [] },
      names: [],
      notices: [] as string[],
    };
  }
  const list = await loadTasks(kit, sources);
  const names = list.sources.map(({ name }) => name);
  if (list.tasks.every(({ done }) => done)) {
    throw badInput(
      'no_tasks',
      `Every task in ${names.join(', ')} is ticked.`,
      'Add one, or untick one.',
    );
  }
  return { list, names, notices: startNotices(list) };
}

/** Returns the run's id once it has ended, needs the user, or was interrupted. */
export async function startRun(
  caller: Kit,
  worker: RunWorker,
  request: RunRequest,
  watcher: RunWatcher,
): Promise<string> {
  const kit = withOwnGit(caller);
  const id = `run-${randomBytes(3).toString('hex')}`;
  const { branch = `advisor/${id}`, limits = {} } = request;
  const { list, names, notices } = await backlogOf(kit, request);
  const head = await startingPoint(kit, projectRoot(kit.cwd), branch);
  const settings = await loadSettings(kit);
  const { writable, enabled } = sandboxChoice(kit, request);
  const now = kit.now().toISOString();
  const { base = head, constraints = [], allow = [], models = [], choice = {} } = request;
  const {
    checks = settings.checks,
    setup = settings.setup ?? undefined,
    jobs = 1,
    redStart = false,
  } = request;
  const run: Run = {
    id,
    cwd: kit.cwd,
    host: worker.adapter.host,
    sources: names,
    branch,
    base,
    head: base,
    goal: request.goal ?? `Work through the list in ${names.map((it) => basename(it)).join(', ')}.`,
    constraints,
    allow,
    checks,
    setup,
    models,
    jobs,
    redStart,
    choice,
    writable,
    limits,
    fromUncommitted: request.fromUncommitted,
    sandbox: enabled,
    fixesReview: request.backlog && true,
    caps: limitsOf({ limits }, settings),
    userBranch: await branchOfCheckout(kit),
    status: { kind: 'running' },
    startedAt: now,
    since: now,
    turns: 0,
    flaky: [],
    notes: [],
  };
  const advisor = await chooseAdvisor(kit, settings, pairingRequestOf(run));
  const tasks = list.tasks.map((task) => ({ ...task, ...untouched(task.id) }));
  const store = openStore(kit, { run, tasks, context: list.context });

  async function prepare(context: RunContext) {
    const { worker, failure } = await proveAll(context);
    if (failure) throw redStartError(context, failure);
    await skipEarlierWork(context);
    const skipped = tasks.filter(({ status }) => status.kind === 'done').length;
    if (skipped > 0)
      notices.push(`${plural(skipped, 'task')} skipped, as an earlier run's commits are here.`);
    if (!request.base && (await hasUncommittedWork(context)))
      notices.unshift('Your uncommitted work is not included, and stays as it is.');
    const empty = await context.repo.emptySubmodules();
    if (empty.length > 0) {
      const names = oneLine(empty.join(', '), 200);
      notices.push(
        `You have not checked out these submodules, so the run lacks them too: ${names}`,
      );
    }
    // Last, so that a run that is refused leaves no branch.
    await followBranch(context);
    await store.saveRun();
    return { worker, notices };
  }

  makePrivateFolder(kit.home);
  await forgetOldRuns(kit);
  await withRunLock(kit, id, async () => {
    // The run comes after its list, since it makes that count.
    await store.saveList();
    await store.saveRun();
    const facts = {
      constraints,
      allow,
      checks,
      taskFile: names[0],
      startCommit: base,
      caps: run.caps,
    };
    const conversation = { host: run.host, session: id };
    await store.tell(undefined, 'started', run.goal, {
      ...facts,
      conversation,
      driver: 'headless',
      branch,
    });
    await noteAdvisor({ kit, run, store }, advisor);
    await tellOfNewTasks(store, tasks);
    const { skipBranchReview } = request;
    await runSession(kit, {
      store,
      settings,
      worker,
      watcher,
      isNew: true,
      skipBranchReview,
      prepare,
    });
  });
  return id;
}

const given = <T extends object>(values: T) =>
  Object.fromEntries(Object.entries(values).filter(([, it]) => it !== undefined));

async function applyOptions(kit: Kit, settings: Settings, store: RunStore, options: RunOptions) {
  const { run, tasks } = store.stored;
  const { setup, models, redStart, checks, jobs, sandbox, constraints = [] } = options;
  const { writable } = sandboxChoice(kit, options);
  const addsCheck = checks?.some((it) => !run.checks.includes(it));
  for (const task of tasks) {
    if (!addsCheck || task.status.kind !== 'done' || task.status.earlier) continue;
    task.status.formerChecks ??= run.checks;
    await store.save(task);
  }
  Object.assign(run, given({ setup, models, redStart, checks, jobs, sandbox }));
  run.choice = { ...run.choice, ...given(options.choice ?? {}) };
  run.constraints = [...new Set([...run.constraints, ...constraints])];
  run.writable = [...new Set([...run.writable, ...writable])];
  run.since = kit.now().toISOString();
  run.caps = limitsOf(run, settings);
  for (const task of models ? tasks.filter(({ attempts }) => attempts.length > 0) : []) {
    const attempt = currentAttempt(task);
    task.model = undefined;
    if (attempt && !models?.includes(attempt.model ?? '')) attempt.model = models?.[0];
    await store.save(task);
  }
  await changeTerms(store, options);
  await store.setStatus({ kind: 'running' });
}

/** Has each attempt's clone made anew, from its work. */
async function restartClones(context: RunContext): Promise<void> {
  for (const task of context.stored.tasks) {
    const attempt = currentAttempt(task);
    if (!attempt?.clone || attempt.next.kind === 'land' || attempt.next.kind === 'carry') continue;
    await setWorkAside({ ...context, task, attempt, clone: await context.cloneAt(attempt.slot) });
    attempt.clone = undefined;
    await context.store.save(task);
  }
}

export async function resumeRun(
  caller: Kit,
  worker: RunWorker,
  earlier: Run,
  options: RunOptions,
  watcher: RunWatcher,
): Promise<void> {
  const { id, cwd, branch } = earlier;
  refuseIfCleaned(earlier);
  const kit = withOwnGit({ ...caller, cwd: requireFolder(earlier, cwd) });
  // A run that was refused has yet to make its branch, whose name may have been taken since.
  if (!ownsBranch(earlier)) await startingPoint(kit, projectRoot(cwd), branch);
  const settings = await loadSettings(kit);
  await retireWorktree(kit, id);

  async function prepare(context: RunContext) {
    const { run, repo, waits } = context;
    const elsewhere = await repo.checkedOutIn();
    if (elsewhere) {
      throw stoppedByRule(
        'branch_in_use',
        `The branch ${run.branch} is checked out in ${elsewhere}.`,
        'Switch to another branch there, then resume.',
      );
    }
    const { head } = run;
    await followBranch(context, { always: true });
    await releaseLandedWork(context);
    if (options.setup || run.head !== head) await restartClones(context);
    const { worker, failure } = await proveAll(context);
    if (failure) waits.end({ cause: 'broken_base', check: failure });
    await skipEarlierWork(context);
    return { worker, notices: [] };
  }

  await withRunLock(kit, id, async () => {
    const store = openStore(kit, await readRun(kit, id));
    // What was asked of the run before this resume must not end it.
    await takeRequests(kit, store, false);
    await applyOptions({ ...kit, cwd: caller.cwd }, settings, store, options);
    await runSession(kit, { store, settings, worker, watcher, isNew: false, prepare });
  });
}
