// A run as people see it. The terminal, `status`, the report and the page all read this one view.
// Its texts come from workers and models: use `plainText`. `status` bundles it, so keep it light.
import { existsSync } from 'node:fs';
import { addSpend, noSpend, oneLine, type Spend, shellWord } from '@advisor-kit/core';
import { readRunSpend, totalSpend } from '../advisor/budget.js';
import { noteLine, stateName } from '../lead/wording.js';
import type { Kit } from '../system/kit.js';
import { lockHolder, withLock } from '../system/lock.js';
import { projectRoot } from '../system/project.js';
import { readCommits } from './commits.js';
import { blockedIds, differencesOnBranch, needsUser, standsOpen } from './graph.js';
import {
  currentAttempt,
  endOf,
  isRefused,
  ownsBranch,
  type Run,
  readTasks,
  runFolder,
  runLock,
  runs,
  type StoredRun,
  stateOf,
  type Task,
} from './state.js';
import { migrateRuns } from './upgrade.js';
import { describeRun, holdOf, setbackFields } from './wording.js';

/** The names that `--json` shares with a lead. */
const runStates = {
  running: 'leading',
  waiting: 'held',
  paused: 'paused',
  done: 'done',
  stopped: 'stopped',
} as const;

/** A question needs its answer, a risk needs consent, and a failure another try. */
function commandFor(run: string, id: number, { cause, risks }: ReturnType<typeof setbackFields>) {
  if (risks) return [`advisor run --resume ${run}`, ...risks.map(shellWord)].join(' --allow ');
  const verb = cause === 'question' ? `answer ${id} 'YOUR ANSWER'` : `retry ${id}`;
  return `advisor run ${verb} --run ${run}`;
}

function taskView(run: string, task: Task, blocked: boolean) {
  const { id, label, title, details, under, needs, criteria, status, attempts, answers } = task;
  const state = stateOf(task);
  const shown = state === 'done' || state === 'unchanged' ? 'finished' : state;
  const last = attempts.at(-1);
  const isFinished = status.kind === 'done' || status.kind === 'unchanged';
  const parked = state === 'parked' && status.kind === 'parked' && setbackFields(status.setback);
  const answered = parked ? undefined : answers.at(-1);
  return {
    // V8 is four times as slow to add fields to an object that starts with a spread.
    id,
    ...{ label, title, details, under, needs, criteria, status, attempts },
    state: shown,
    /** It is open, but waits for a parked task. */
    blocked,
    answer: answered?.text,
    question: answered?.question,
    ...(parked || undefined),
    /** Moves a parked task on. */
    command: parked ? commandFor(run, id, parked) : undefined,
    commit: status.kind === 'done' ? status.commit : undefined,
    /** The run's base had its commit already. */
    earlier: status.kind === 'done' ? status.earlier : undefined,
    checked: isFinished ? status.checked : undefined,
    formerChecks: status.kind === 'done' ? status.formerChecks : undefined,
    unchanged: status.kind === 'unchanged' || undefined,
    /** Where the work of each attempt that did not land is kept, oldest first. */
    refs: [...new Set(attempts.flatMap(({ ref, outcome }) => (outcome !== 'landed' && ref) || []))],
    files: last?.files,
    fileCount: last?.fileCount,
    summary: isFinished ? last?.summary : undefined,
    reply: last?.reply,
    requirements: last?.requirements,
    // What an abandoned attempt left open is not true of the one that followed.
    notes: attempts.flatMap((it) => it.notes.filter(({ fate }) => fate === 'sent' || it === last)),
    accepted: last?.accepted,
    gaps: last?.gaps,
    ignored: last?.ignored,
    /** Holds the files of its work that no commit can. */
    keptIn: attempts.findLast(({ keptIn }) => keptIn)?.keptIn,
    spend: last && attempts.map(({ spend }) => spend).reduce(addSpend, noSpend),
  } as const;
}

export type RunTaskView = ReturnType<typeof taskView>;

export const phaseNames = {
  setup: 'Setting up',
  worker: 'Working',
  checks: 'Checking',
  review: 'With the advisor',
  queue: 'Merging',
  waiting: 'Waiting',
};

/** One for each task in hand, by slot. */
function workersOf(tasks: readonly Task[]) {
  const workers = tasks.flatMap((task) => {
    const attempt = currentAttempt(task);
    if (!attempt) return [];
    const { name: phase = 'setup', at: since = attempt.startedAt } = attempt.phases.at(-1) ?? {};
    const doing = (phase === 'worker' && attempt.doing) || phaseNames[phase];
    return { slot: attempt.slot, task: task.id, title: task.title, phase, since, doing };
  });
  return workers.sort((a, b) => a.slot - b.slot);
}

export const workerLine = ({ task, title, doing }: ReturnType<typeof workersOf>[number]) =>
  `Task ${task} (${oneLine(title, 32)}): ${doing}`;

/** Where git is asked about a run. Once its worktree is gone, the user may be in another one. */
export function repositoryOf(kit: Kit, { cwd }: { cwd: string }): string {
  const root = projectRoot(cwd);
  return existsSync(root) ? root : projectRoot(kit.cwd);
}

/** The command that brings the run's work into the user's checkout, from where they are. */
function mergeCommand(kit: Kit, run: Run, hasBranch: boolean): string {
  const root = repositoryOf(kit, run);
  const isInReach = (run.fromUncommitted ? kit.cwd : projectRoot(kit.cwd)) === root;
  const git = isInReach ? 'git' : `git -C ${shellWord(root)}`;
  const tip = hasBranch ? shellWord(run.branch) : run.head;
  // Git merges nothing into files that have uncommitted edits, even the very same ones.
  return run.fromUncommitted
    ? `${git} diff-tree -p --binary ${run.base.slice(0, 12)} ${tip} | ${git} apply`
    : `${git} merge ${tip}`;
}

/** The commands that apply now. */
function nextCommands(kit: Kit, run: Run, tasks: RunTaskView[], hasBranch: boolean) {
  const { status } = run;
  const resume = `advisor run --resume ${run.id}`;
  const canMove =
    status.kind === 'paused' ||
    (status.kind === 'waiting' && status.wait.cause !== 'parked') ||
    tasks.some(({ state, blocked }) => state === 'active' || (state === 'open' && !blocked));
  const hasFailures = tasks.some((it) => it.cause && it.cause !== 'question' && !it.risks);
  const hasWork = tasks.some(({ commit, earlier }) => commit && !earlier);
  return {
    merge: hasWork ? mergeCommand(kit, run, hasBranch) : undefined,
    answer: tasks.find(({ cause }) => cause === 'question')?.command,
    resume: canMove ? resume : undefined,
    retry: hasFailures ? `${resume} --retry` : undefined,
  };
}

/** `isAlive`: a process holds the run. */
export function viewOfStored(
  kit: Kit,
  stored: StoredRun,
  { spend, isAlive, hasBranch = true }: { spend: Spend; isAlive: boolean; hasBranch?: boolean },
) {
  const { run } = stored;
  const { id, goal, constraints, allow, checks, cwd, advisor, startedAt, turns, caps } = run;
  const { branch, head, jobs, sandbox, writable, setup, models, flaky, status } = run;
  const blocked = blockedIds(stored.tasks);
  const tasks = stored.tasks.map((task) => taskView(id, task, blocked.has(task.id)));
  const hold = status.kind === 'waiting' ? holdOf(stored, status.wait) : undefined;
  const unattended = !isAlive && (status.kind === 'running' || hold?.until !== undefined);
  const refused = isRefused(run) || undefined;
  return {
    ...{ id, goal, constraints, allow, checks, cwd, advisor, startedAt, turns, caps, spend },
    state: runStates[status.kind],
    reason: unattended
      ? `Its process has ended. To go on: advisor run --resume ${id}`
      : describeRun(stored),
    hold,
    needsYou: needsUser(stored),
    endedAt: endOf(run),
    startCommit: run.base,
    taskFile: run.sources[0],
    conversation: { host: run.host, session: id },
    driver: { kind: 'headless' },
    run: {
      ...{ branch, head, jobs, sandbox, writable, setup, models, flaky, refused },
      sources: run.sources,
      since: run.since,
      fromUncommitted: run.fromUncommitted,
      cleanedAt: run.cleanedAt,
      /** 0.2.0 did some of its work. It recorded no phases, and had no sandbox of the kit's. */
      upgraded: stored.tasks.some(({ attempts: [first] }) => first?.outcome && !first.phases[0]),
      /** The folder of its clones. */
      worktree: runFolder(kit, id),
      review: run.branchReview,
    },
    tasks,
    next: nextCommands(kit, run, tasks, hasBranch),
    workers: isAlive ? workersOf(stored.tasks) : [],
    /** The weakened tests that the advisor accepted in work that has landed. */
    testFlags: tasks.flatMap((it) => (it.commit && it.accepted) || []).map(({ flag }) => flag),
    /** It should be moving, and its process is gone. */
    unattended,
  };
}

export type RunView = ReturnType<typeof viewOfStored>;

/** A run's state in a sentence. Its JSON shares the names of a lead's. */
export const runStateName = (state: string) => (state === 'leading' ? 'running' : stateName(state));

export const isRunView = (view: object | undefined): view is RunView =>
  view !== undefined && 'workers' in view;

export const spendOfRun = async (kit: Kit, id: string) => totalSpend(await readRunSpend(kit, id));

export const isAlive = async (kit: Kit, id: string) =>
  (await lockHolder(kit, runLock(id))) !== undefined;

export const untilEnded = (kit: Kit, id: string) =>
  withLock(kit, runLock(id), () => {}, { signal: kit.signal });

/** Oldest first. */
export async function listRuns(kit: Kit): Promise<Run[]> {
  await migrateRuns(kit);
  return (await runs.list(kit)).sort((a, b) => a.startedAt.localeCompare(b.startedAt));
}

/** The branch decides which tasks are done. Once it is gone, as after a merge, the record stands. */
export async function readBranch(kit: Kit, stored: StoredRun): Promise<boolean> {
  const { run } = stored;
  const range = `${run.base}..refs/heads/${run.branch}`;
  const commits =
    ownsBranch(run) && (await readCommits({ ...kit, cwd: repositoryOf(kit, run) }, [range]));
  if (!commits) return false;
  run.head = commits.at(-1)?.commit ?? run.base;
  for (const { task, status } of differencesOnBranch(stored, commits)) task.status = status;
  return true;
}

export async function viewOfRun(kit: Kit, run: Run): Promise<RunView> {
  const stored = await readTasks(kit, { ...run });
  const hasProcess = await isAlive(kit, run.id);
  // A run's own process follows the branch, and may be about to record a commit that it has made.
  const hasBranch = hasProcess || (await readBranch(kit, stored));
  const spend = await spendOfRun(kit, run.id);
  return viewOfStored(kit, stored, { spend, isAlive: hasProcess, hasBranch });
}

const outcomeStates = ['done', 'unchanged', 'parked', 'dropped', 'open'] as const;

/** How a task has ended, if it has. Undefined for one that is ticked or removed at its source. */
export function outcomeOfTask({ state, commit }: RunTaskView): TaskOutcome | undefined {
  if (state === 'ticked' || state === 'removed') return undefined;
  if (state === 'finished') return commit ? 'done' : 'unchanged';
  return state === 'parked' || state === 'dropped' ? state : 'open';
}

type TaskOutcome = (typeof outcomeStates)[number];

/** As in "3 done", "1 unchanged" and "3 parked". */
export function countOutcomes(outcomes: readonly TaskOutcome[]): string[] {
  return outcomeStates.flatMap((state) => {
    const count = outcomes.filter((it) => it === state).length;
    return count > 0 || state === 'done' ? `${count} ${state}` : [];
  });
}

/** What has landed and the user should still look at. */
export function doubtsOf({ id: run, tasks, run: { review } }: RunView) {
  const ofTasks = tasks.flatMap(({ id, state, commit, notes }) =>
    (state === 'finished' ? notes.filter(standsOpen) : []).map((note) => ({
      about: `task ${id}`,
      text: `It was ${commit ? 'committed' : 'finished'} with an open ${noteLine(note)}`,
      command: `advisor run redo ${id} 'WHAT TO CHANGE' --run ${run}`,
      tasks: [String(id)],
    })),
  );
  const ofBranch = (review?.open ?? [])
    .filter(standsOpen)
    .map((note) => ({ about: 'branch', text: `It has an open ${noteLine(note)}` }));
  return [...ofTasks, ...ofBranch];
}
