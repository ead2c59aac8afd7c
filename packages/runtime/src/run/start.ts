// Starts a run or resumes one. Its worktree is made and set up at the start, and put in order after
// a kill.
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { basename, join, relative } from 'node:path';
import {
  badInput,
  describeError,
  failed,
  keepEnds,
  oneLine,
  plainText,
  plural,
  stoppedByRule,
} from '@advisor-kit/core';
import { runRules } from '@advisor-kit/core/rules/run';
import type { Adapter } from '../agents/adapter.js';
import type { HeadlessHost, HeadlessWorker } from '../agents/headless.js';
import { type LeadRequest, resumeLead, startLead } from '../lead/lifecycle.js';
import {
  addEvent,
  end,
  errorWait,
  isActive,
  isLeading,
  pause,
  startWaiting,
  waitsUntil,
} from '../lead/step.js';
import { isUnfinished } from '../lead/tasks.js';
import { type LeadView, listLeads, supervisorLock } from '../lead/view.js';
import { makePrivateFolder } from '../system/files.js';
import type { Kit } from '../system/kit.js';
import { tryLock } from '../system/lock.js';
import { runProcess } from '../system/process.js';
import { projectRoot, realPath } from '../system/project.js';
import { redact } from '../system/redaction.js';
import { openSandbox } from '../system/sandbox.js';
import { loadSettings } from '../system/settings.js';
import { changeRun, type RunContext, readRun, runPathsOf, taskFileIn } from './context.js';
import { checkTree, runLoop, stageWork } from './loop.js';
import { nextRef, type RunLead, taskOf } from './steps.js';
import { prepareWorker, proveWorker } from './worker.js';
import * as tree from './worktree.js';

const shownOutput = 1500;

/** The usual check and setup of a project of this kind. */
export const suggestionsFor = (folder: string) =>
  runRules.suggestedChecks.find(({ file }) => existsSync(join(folder, file)));

async function runSetup({ kit, settings }: RunContext, { run }: RunLead): Promise<void> {
  if (!run.setup) return;
  kit.progress(`Setup: ${oneLine(run.setup, 200)}`);
  const timeoutMs = settings['run.setupSeconds'] * 1000;
  const done = await runProcess({ ...kit, cwd: run.folder }, run.setup, [], {
    shell: true,
    timeoutMs,
  });
  kit.signal.throwIfAborted();
  if (done.exitCode === 0) return;
  const how =
    done.ending === 'timeout'
      ? 'did not end in time (run.setupSeconds)'
      : `failed with exit code ${done.exitCode}`;
  const output = keepEnds(plainText(`${done.stdout}\n${done.stderr}`).trim(), shownOutput);
  throw failed(
    'setup_failed',
    await redact(kit, `The setup \`${oneLine(run.setup, 200)}\` ${how}.\n${output}`.trim()),
    'It runs in a fresh checkout, which has only what is committed. Correct --setup.',
  );
}

/** Returns whether the checks fail, which only --red-start allows. */
async function checkStart(context: RunContext, lead: RunLead): Promise<boolean> {
  context.kit.progress('Checking the start');
  const outcome = await checkTree(context, lead);
  if (!outcome || outcome.result === 'passed') return false;
  if (lead.run.redStart) return true;
  const setup = suggestionsFor(lead.cwd)?.setup;
  const example = setup && !lead.run.setup ? `, as in --setup "${setup}"` : '';
  throw stoppedByRule(
    'red_start',
    `The check \`${oneLine(outcome.command, 200)}\` ${outcome.summary} before any work, so no task could pass. Nothing was spent.\n${keepEnds(outcome.output, shownOutput)}`.trim(),
    `The run starts from your last commit, without ignored or uncommitted files. Commit a fix, or prepare the tree with --setup${example}. If making the checks pass is the job, add --red-start.`,
  );
}

async function create(context: RunContext, lead: RunLead, host: HeadlessHost): Promise<void> {
  const { kit } = context;
  const paths = runPathsOf(kit, lead);
  kit.progress('Making the worktree');
  await tree.createWorktree(paths);
  await mkdir(lead.run.folder, { recursive: true });
  await tree.copyUncommitted(paths, host.projectFiles);
  await runSetup(context, lead);
  const redStart = await checkStart(context, lead);
  // These changes are no task's, and would make an idle one look done.
  const touched = await tree.changedFiles(paths);
  if (touched.length > 0) {
    kit.warn(
      `The setup or the checks changed ${plural(touched.length, 'tracked file')}, such as ${touched[0]}. That is undone.`,
    );
    await tree.resetTree(paths);
  }
  await changeRun(context, (step) => {
    step.lead.run = { ...step.lead.run, ready: true, redStart };
  });
}

/** Commits that the user has added to the branch while the run was stopped become its last good one. */
async function followBranch(context: RunContext, lead: RunLead): Promise<void> {
  const paths = runPathsOf(context.kit, lead);
  const tip = await tree.tipOf(paths);
  if (!tip || tip === paths.head || lead.run.work?.passed || tree.isInTurn(paths)) return;
  await changeRun(context, (step) => {
    step.lead.run = { ...step.lead.run, head: tip, recheck: !step.lead.run.redStart };
    // What was said of the current work was said against another base.
    step.lead.openTurn = undefined;
    addEvent(
      step,
      'branch_moved',
      `${paths.branch} has moved to ${tip.slice(0, 7)}, and the run goes on from there.`,
      { commit: tip },
    );
  });
}

async function prepareTree(context: RunContext, host: HeadlessHost): Promise<RunLead> {
  const { kit } = context;
  let lead = await readRun(context);
  const paths = runPathsOf(kit, lead);
  const elsewhere = await tree.otherCheckout(paths);
  if (elsewhere) {
    throw stoppedByRule(
      'branch_in_use',
      `The branch ${paths.branch} is checked out in ${elsewhere}.`,
      'Switch to another branch there, then resume.',
    );
  }
  const task = taskOf(lead);
  await tree.removeStaleLocks(paths, task ? [nextRef(lead, task)] : []);
  if (lead.run.ready && !tree.hasWorktree(paths)) {
    await changeRun(context, ({ lead: it }) => {
      it.run = { ...it.run, ready: false, work: undefined };
      it.openTurn = undefined;
    });
    await tree.forgetTurn(paths);
  }
  await followBranch(context, await readRun(context));
  lead = await readRun(context);
  if (!lead.run.ready) await create(context, lead, host);
  else if (tree.isInTurn(paths)) await stageWork(context, lead);
  return readRun(context);
}

/** What the user may say at the start, and again at a resume. */
export interface RunOptions
  extends Pick<LeadRequest, 'constraints' | 'allow' | 'checks' | 'limits' | 'choice'> {
  setup?: string;
  models?: string[];
  redStart?: boolean;
}

interface RunRequest extends RunOptions, Pick<LeadRequest, 'goal' | 'taskFile' | 'list'> {
  branch?: string;
}

export interface RunWorker {
  adapter: Adapter;
  host: HeadlessHost;
}

export interface RunWatcher {
  /** The tree is ready and the guard is proved. Nothing has been spent since the start or resume. */
  onReady(lead: RunLead, worker: HeadlessWorker): Promise<void>;
}

export type RunView = LeadView & Pick<RunLead, 'run'>;

/** Variables that a git hook or alias leaves, with which git would work on the user's checkout. */
function withOwnGit(kit: Kit): Kit {
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, GIT_COMMON_DIR, GIT_PREFIX, ...env } = kit.env;
  return { ...kit, env };
}

async function startingPoint(kit: Kit, project: string, branch: string): Promise<string> {
  const git = (...args: string[]) => tree.readGit(kit, project, ...args);
  if (!existsSync(join(project, '.git'))) {
    throw badInput(
      'no_repository',
      `${kit.cwd} is not in a git repository, and a run works on a branch.`,
      'Run this inside one, or start one with `git init` and a first commit.',
    );
  }
  const head = await git('rev-parse', '--verify', '--quiet', 'HEAD^{commit}');
  if (!head)
    throw badInput(
      'no_commit',
      'This repository has no commit to start from.',
      'Make a first one, then start again.',
    );
  if (!(await git('var', 'GIT_AUTHOR_IDENT'))) {
    throw badInput(
      'no_identity',
      'Git does not know who you are, so it could not commit.',
      'Set user.name and user.email with `git config --global`.',
    );
  }
  if ((await git('check-ref-format', '--branch', branch)) !== branch) {
    throw badInput(
      'bad_branch',
      `"${oneLine(branch, 100)}" is not a name that git allows for a branch.`,
      'Choose another with --branch.',
    );
  }
  const taken = (await git('for-each-ref', '--format=%(refname:strip=2)', 'refs/heads/'))?.split(
    '\n',
  );
  // Where file names ignore letter case, as on macOS, the branch Main is the user's own main.
  const contains = (outer: string, inner: string) =>
    `${inner}/`.toLowerCase().startsWith(`${outer}/`.toLowerCase());
  const clash = taken?.find((it) => contains(branch, it) || contains(it, branch));
  if (clash) {
    throw badInput(
      'branch_exists',
      `The branch ${clash} exists already, and a run makes a new one.`,
      'Name another with --branch, or go on with an earlier run: advisor run --resume',
    );
  }
  return head;
}

/** The task file is read from the user's checkout, so it need not be committed. */
export async function hasUncommittedWork(kit: Kit, lead: RunLead): Promise<boolean> {
  const project = projectRoot(lead.cwd);
  const list = taskFileIn(lead);
  const status = await tree.readGit(
    withOwnGit(kit),
    project,
    'status',
    '--porcelain',
    '-z',
    '-uall',
  );
  return status?.split('\0').some((line) => line && line.replace(/^..? /, '') !== list) ?? false;
}

/** A run that nothing drives must not look as if it were leading. */
async function markNotRunning(context: RunContext, error: unknown): Promise<void> {
  await changeRun(context, (step) => {
    const { lead } = step;
    if (context.kit.signal.aborted && (isLeading(lead) || waitsUntil(lead))) {
      pause(step, 'user', { cause: 'run_interrupted' });
    } else if (error && isActive(lead)) {
      startWaiting(step, errorWait(error, 'internal_error', 'The run failed'));
    }
  });
  const paths = runPathsOf(context.kit, await readRun(context));
  if (!tree.isInTurn(paths)) await rm(paths.files, { recursive: true, force: true });
}

async function withRunLock(
  context: RunContext,
  id: string,
  work: () => Promise<void>,
): Promise<void> {
  const lock = await tryLock(context.kit, supervisorLock(id));
  if (!lock)
    throw stoppedByRule(
      'run_active',
      `${id} is running in another terminal.`,
      `Watch it with \`advisor status\`, or end it with \`advisor lead stop ${id}\`.`,
    );
  try {
    await work();
    await markNotRunning(context, undefined);
  } catch (error) {
    await markNotRunning(context, error);
    if (!context.kit.signal.aborted) throw error;
  } finally {
    await lock.release();
  }
}

async function getReady(context: RunContext, { adapter, host }: RunWorker) {
  const lead = await prepareTree(context, host);
  context.kit.progress(`Proving that ${adapter.name} runs the guard`);
  const { project, worktree, files } = runPathsOf(context.kit, lead);
  const sandbox = await openSandbox(context.kit, { project, enabled: true });
  const place = { run: lead.id, project, clone: worktree, folder: lead.run.folder, files, sandbox };
  const prepared = await prepareWorker(context.kit, adapter, place);
  await proveWorker(prepared);
  return { lead, prepared };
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
  const { branch = `advisor/${id}`, setup, models = [], redStart = false } = request;
  const project = projectRoot(kit.cwd);
  const head = await startingPoint(kit, project, branch);
  makePrivateFolder(kit.home);
  const worktree = join(realPath(kit.home), 'worktrees', `${basename(project)}-${id}`);
  const folder = join(worktree, relative(project, kit.cwd));
  const since = kit.now().toISOString();
  const conversation = { host: worker.adapter.host, session: id };
  await startLead(kit, {
    ...request,
    conversation,
    driver: { kind: 'headless' },
    worker: { model: models[0] },
    run: { branch, worktree, folder, head, setup, models, redStart, ready: false, since },
  });

  const context = { kit, settings: await loadSettings({ ...kit, warn() {} }), conversation };
  await withRunLock(context, id, async () => {
    const { lead, prepared } = await getReady(context, worker).catch(async (error: unknown) => {
      // A run that was refused leaves no branch and no worktree.
      await changeRun(context, (step) => {
        step.lead.run.ready = false;
        step.lead.run.refused = true;
        const why = kit.signal.aborted ? 'It was interrupted.' : oneLine(describeError(error), 600);
        end(step, 'stopped', { cause: 'stated', text: `The run did not start. ${why}` });
      });
      await tree.removeUnused(runPathsOf(kit, await readRun(context)));
      throw error;
    });
    await watcher.onReady(lead, prepared.worker);
    await runLoop(context, prepared);
  });
  return id;
}

/** The named run, else this repository's latest that has work left, else its latest. */
export async function findRun(kit: Kit, name?: string): Promise<RunView> {
  const runs = (await listLeads(kit, { all: true })).filter(
    (lead): lead is RunView => lead.run !== undefined,
  );
  const isHere = ({ cwd, run }: RunView) =>
    !run.refused && [projectRoot(cwd), run.worktree].includes(projectRoot(kit.cwd));
  const isNamed = (it: RunView) =>
    it.id === name || it.id === `run-${name}` || (it.run.branch === name && isHere(it));
  const found = runs.filter(name ? isNamed : isHere);
  const chosen = found.findLast(({ tasks }) => tasks.some(isUnfinished)) ?? found.at(-1);
  if (chosen) return chosen;
  const known = runs
    .filter(isHere)
    .slice(-5)
    .map(({ id }) => id);
  throw badInput(
    'no_run',
    name ? `No run is called ${oneLine(name, 100)}.` : 'This repository has no run to resume.',
    known.length > 0
      ? `Name one of these: ${known.join(', ')}.`
      : 'Start one with `advisor run --tasks FILE`.',
  );
}

function applyOptions({ lead }: { lead: RunLead }, terms: RunOptions): void {
  const given = <T extends object>(values: T) =>
    Object.fromEntries(Object.entries(values).filter(([, it]) => it !== undefined));
  const { setup, models, redStart, checks, constraints = [] } = terms;
  lead.run = { ...lead.run, ...given({ setup, models, redStart }) };
  lead.choice = { ...lead.choice, ...given(terms.choice ?? {}) };
  lead.constraints = [...new Set([...lead.constraints, ...constraints])];
  if (models) for (const task of lead.tasks) task.model = undefined;
  if (!checks) return;
  // No pass of the earlier checks speaks for these.
  lead.checks = checks;
  lead.openTurn = undefined;
  if (lead.run.work) lead.run.work.passed = undefined;
  lead.run.recheck = !lead.run.redStart;
}

export async function resumeRun(
  caller: Kit,
  worker: RunWorker,
  view: RunView,
  terms: RunOptions & { retry?: boolean },
  watcher: RunWatcher,
): Promise<void> {
  const kit = withOwnGit({ ...caller, cwd: view.cwd });
  const { conversation, id } = view;
  const context = { kit, settings: await loadSettings(kit), conversation };
  await withRunLock(context, id, async () => {
    const wasReady = view.run.ready && tree.hasWorktree(view.run);
    await changeRun(context, (step) => {
      const { lead } = step;
      applyOptions(step, terms);
      lead.run = { ...lead.run, since: step.now.toISOString(), refused: undefined };
      // As at the start, the checks run before anything is spent.
      if (wasReady && !lead.run.work && !lead.run.redStart) lead.run.recheck = true;
      if (!isActive(lead)) {
        lead.status = { kind: 'paused', by: 'user', why: { cause: 'run_interrupted' } };
      }
    });
    const { lead, prepared } = await getReady(context, worker);
    if (terms.setup && wasReady) await runSetup(context, lead);
    await resumeLead(kit, conversation, terms);
    await watcher.onReady(await readRun(context), prepared.worker);
    await runLoop(context, prepared);
  });
}
