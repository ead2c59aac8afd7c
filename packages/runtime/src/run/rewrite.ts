// Takes a task's commit off a run's branch, or puts the branch on another base. Each later commit is
// made again and checked, and only then does the branch move, in one step. Nothing lands meanwhile.
import { badInput, oneLine, stoppedByRule } from '@advisor-kit/core';
import { runGit } from '../system/git.js';
import type { Kit } from '../system/kit.js';
import { loadSettings } from '../system/settings.js';
import { checkLine } from '../workspace/check-result.js';
import { matchBranch } from './branch.js';
import { checkCommit, commandsFor, withOutput } from './checks.js';
import { type LoggedCommit, trailerNames } from './commits.js';
import { openContext, type RunContext } from './context.js';
import type { Rewrite, Rewritten } from './controls.js';
import { hasUncheckedCommit } from './graph.js';
import { split } from './repository.js';
import { ownsBranch, type Task } from './state.js';
import type { RunStore } from './store.js';

const tasksIn = ({ run, stored }: RunContext, commit: LoggedCommit): Task[] =>
  stored.tasks.filter(({ id }) => commit.trailers[trailerNames.task]?.includes(`${run.id}/${id}`));

const unchanged = ({ run }: RunContext, code: string, cause: string, remedy: string) =>
  stoppedByRule(code, `${run.branch} stays as it was. ${cause}`, remedy);

function nameOf(context: RunContext, commit: LoggedCommit): string {
  const [task] = tasksIn(context, commit);
  const whose = task ? `Task ${task.id}` : `Commit ${commit.commit.slice(0, 7)}`;
  return `${whose} (${oneLine(commit.subject, 72)})`;
}

/** `merged` are the parents of a merge commit after its first. */
type OwnCommit = LoggedCommit & { merged: string[] };

interface Plan {
  onto: string;
  commits: OwnCommit[];
  dropped: Task[];
  /** The commits that the new branch must not have. */
  replaced: string[];
  /** Completes "Task 3 conflicts …". */
  where: string;
  remedy: string;
}

/** The commits of the branch that `onto` lacks, without those that a merge brought in. */
async function commitsAfter(context: RunContext, onto: string): Promise<OwnCommit[]> {
  const { run, repo } = context;
  const range = [run.head, '--not', run.base, onto];
  const all = new Set(split(await repo.git.line(['rev-list', ...range]), '\n'));
  const listing = await repo.git.line(['rev-list', '--first-parent', '--parents', ...range]);
  const lines = split(listing, '\n').map((line) => line.split(' '));
  const own = new Map(lines.map(([id, , ...merged]) => [id, merged]));
  return (await repo.log(run.base, run.head)).flatMap((it) => {
    const merged = own.get(it.commit);
    if (merged) return { ...it, merged };
    if (!all.has(it.commit) || tasksIn(context, it).length === 0) return [];
    const cause = `${nameOf(context, it)} came in through a merge of another branch, which only you can make again.`;
    const remedy = `Use \`git rebase -i ${onto.slice(0, 12)} ${run.branch}\`. The run follows its branch.`;
    throw unchanged(context, 'merge_commit', cause, remedy);
  });
}

/**
 * What the copy of a merge commit still merges. A side that grew from one of the `replaced` commits
 * would bring that back, so only its changes are taken. Undefined where the copy would add nothing.
 */
async function sidesOf({ repo }: RunContext, old: OwnCommit, tip: string, replaced: string[]) {
  const [lacking, sides]: [string[], string[]] = [[], []];
  for (const side of old.merged) if (!(await repo.isAncestor(side, tip))) lacking.push(side);
  for (const side of lacking) {
    const brought = await repo.git.line(['rev-list', side, '--not', tip]);
    if (!replaced.some((commit) => brought.includes(commit))) sides.push(side);
  }
  if (old.merged.length === 0 || lacking.length > 0) return sides;
  const ownEdits = await repo.git.line(['diff-tree', '--cc', '--no-commit-id', old.commit]);
  return ownEdits ? sides : undefined;
}

async function planDrop(context: RunContext, id: number): Promise<Plan> {
  const { run, repo } = context;
  const holdsIt = (commit: LoggedCommit) => tasksIn(context, commit).some((it) => it.id === id);
  const own = (await repo.log(run.base, run.head)).filter(holdsIt);
  if (!own[0]) {
    throw badInput(
      'not_landed',
      `No commit of task ${id} is on the branch.`,
      'See `advisor report`.',
    );
  }
  const dropped = [...new Set(own.flatMap((it) => tasksIn(context, it)))];
  // Tests that were written first share a commit with their code, and go with it.
  const tests = dropped.flatMap(({ attempts }) => attempts.at(-1)?.carries?.tasks ?? []);
  if (dropped.filter((it) => !tests.includes(it.id)).length > 1) {
    const cause = `One commit holds tasks ${dropped.map((it) => it.id).join(', ')}.`;
    throw unchanged(context, 'shared_commit', cause, `Use \`advisor run redo ${id} "Undo this"\`.`);
  }
  const onto = await repo.git.line(['rev-parse', `${own[0].commit}^`]);
  const commits = await commitsAfter(context, onto);
  return {
    onto,
    dropped,
    where: `without task ${id}`,
    commits: commits.filter((it) => !holdsIt(it)),
    replaced: commits.map(({ commit }) => commit),
    remedy: `Drop what depends on it first, or have a worker undo it: advisor run redo ${id} "Undo this"`,
  };
}

async function planRebase(context: RunContext, onto: string): Promise<Plan> {
  const { run } = context;
  const commits = await commitsAfter(context, onto);
  return {
    onto,
    commits,
    dropped: [],
    where: `on ${onto.slice(0, 7)}`,
    replaced: commits.map(({ commit }) => commit),
    remedy: `Drop that task, or rebase by hand: git rebase --onto ${onto.slice(0, 12)} ${run.base.slice(0, 12)} ${run.branch}`,
  };
}

/** Returns the new tip. Each task's commit must pass, and so must a last one of the user's own. */
async function replay(
  context: RunContext,
  { onto, commits, replaced, where, remedy }: Plan,
): Promise<string> {
  const { kit, run, repo, checkouts } = context;
  let tip = onto;
  let tree: string | undefined;
  async function requirePass(name: string, tasks: Task[]) {
    const request = {
      commit: tip,
      tree,
      commands: commandsFor(run, tasks),
      slot: run.jobs * 2 + 1,
    };
    const failure = await checkCommit(context, request);
    if (!failure) return;
    const cause = withOutput(`${name} fails ${where}: ${checkLine(failure)}.`, failure);
    throw unchanged(context, 'check_failed', cause, remedy);
  }

  let isChecked = true;
  for (const [index, old] of commits.entries()) {
    const name = nameOf(context, old);
    kit.progress(`Checking ${index + 1} of ${commits.length}: ${name}`);
    const merged = await sidesOf(context, old, tip, replaced);
    if (!merged) continue;
    const work = { commit: old.commit, parent: `${old.commit}^`, tree: '', files: [] };
    const applied = await checkouts.apply(work, tip);
    if (applied.kind === 'empty') continue;
    if (applied.kind === 'conflict') {
      const cause = `${name} conflicts ${where}, in ${oneLine(applied.paths.join(', '), 300)}.`;
      throw unchanged(context, 'conflict', cause, remedy);
    }
    const fields = await repo.show(old.commit, '%an%x00%ae%x00%aI%x00%B');
    const [GIT_AUTHOR_NAME, GIT_AUTHOR_EMAIL, GIT_AUTHOR_DATE, text = ''] = fields.split('\0');
    const author = { GIT_AUTHOR_NAME, GIT_AUTHOR_EMAIL, GIT_AUTHOR_DATE };
    tree = applied.candidate.tree;
    tip = await repo.commitTree(tree, tip, `${text.trimEnd()}\n`, {
      sign: true,
      author,
      merged,
    });
    const tasks = tasksIn(context, old);
    isChecked = tasks.length > 0;
    if (isChecked) await requirePass(name, tasks);
  }
  if (!isChecked) await requirePass('The last commit', []);
  return tip;
}

/** What becomes of the landed tasks once the branch is at `tip`. */
async function statusesAt(context: RunContext, plan: Plan, tip: string) {
  const { run, repo, stored } = context;
  const commits = await repo.log(plan.onto, tip);
  const left = new Map(
    commits.flatMap((it) => tasksIn(context, it).map((task) => [task, it.commit])),
  );
  const statuses = new Map<Task, Task['status']>();
  for (const task of stored.tasks) {
    const { status } = task;
    const commit = left.get(task);
    if (status.kind !== 'done' || status.earlier) continue;
    const checked = commandsFor(run, [task]).length > 0;
    const isReplayed = plan.commits.some((it) => it.commit === status.commit);
    if (plan.dropped.includes(task)) statuses.set(task, { kind: 'dropped' });
    else if (commit) statuses.set(task, { kind: 'done', commit, checked });
    // Otherwise what the branch now stands on has its change.
    else if (plan.dropped.length === 0) statuses.set(task, { ...status, earlier: true });
    else if (isReplayed) statuses.set(task, { kind: 'unchanged', checked: status.checked });
  }
  return statuses;
}

async function saveStatuses({ store }: RunContext, statuses: Map<Task, Task['status']>) {
  for (const [task, status] of statuses) {
    task.status = status;
    await store.save(task);
  }
}

/** A checkout of the branch follows it, as with git's own rebase, and keeps its uncommitted edits. */
async function move(context: RunContext, from: string, to: string): Promise<void> {
  const { kit, run, repo } = context;
  const moved = await repo.advance(from, to);
  if (moved === 'moved') return;
  if (moved === 'stale' || (await repo.tip()) !== from)
    throw unchanged(context, 'branch_moved', 'It moved meanwhile.', 'Try again.');
  const cwd = moved.checkedOutIn;
  const args = ['switch', '--no-overwrite-ignore', '--force-create', run.branch, to];
  // Ctrl-C must not leave half of the files switched.
  const there = { cwd, env: kit.env, signal: new AbortController().signal };
  const result = await runGit(there, ['-c', 'core.hooksPath=/dev/null', ...args]);
  if (result.ok) return;
  const cause = `It is checked out in ${cwd}, where git says: ${oneLine(result.stderr, 600)}`;
  throw unchanged(context, 'branch_in_use', cause, 'Put that right there, and try again.');
}

export function rewriteBranch(context: RunContext, asked: Rewrite): Promise<Rewritten> {
  const { run, repo, store } = context;
  return context.onBranch(async () => {
    const from = ownsBranch(run) && (await matchBranch(context));
    if (!from) throw badInput('no_branch', `The branch ${run.branch} is gone.`, 'Start a new run.');
    const { onto, task = 0 } = asked;
    const isUpToDate =
      onto && (await repo.isAncestor(onto, from)) && (await repo.isAncestor(run.base, onto));
    const needsChecks = run.checks.length > 0 && hasUncheckedCommit(store.stored.tasks);
    if (isUpToDate && !needsChecks) return { head: from, replayed: 0, dropped: [] };

    const plan = await (onto ? planRebase(context, onto) : planDrop(context, task));
    const head = await replay(context, plan);
    const oldTip = await repo.keep(onto ? 'before-rebase' : `before-drop-${task}`, from);
    // The record changes first. After a kill, a branch that has not moved corrects it, whereas one
    // that lacks a task's commit would have that task done again.
    const statuses = await statusesAt(context, plan, head);
    const before = new Map([...statuses.keys()].map((it) => [it, it.status]));
    await saveStatuses(context, statuses);
    await move(context, from, head).catch(async (error: unknown) => {
      await saveStatuses(context, before);
      throw error;
    });
    if (onto) [run.base, run.fromUncommitted] = [onto, undefined];
    await store.saveRun();
    for (const it of plan.dropped) {
      // As with any work that is not on the branch, its attempt names the ref that keeps it.
      const [attempt, was] = [it.attempts.at(-1), before.get(it)];
      if (attempt && was?.kind === 'done') {
        attempt.ref = await repo.keep(`task-${it.id}`, was.commit);
        attempt.outcome = 'cancelled';
      }
      await store.setTask(it, 'dropped');
    }
    await matchBranch(context);
    const count = ['rev-list', '--count', '--first-parent', head, '--not', plan.onto];
    const replayed = Number(await repo.git.line(count));
    return { head, oldTip, replayed, dropped: plan.dropped.map(({ id }) => id) };
  });
}

/** For a run that has no process. Call it with the run's lock held, and a kit in the run's folder. */
export async function rewriteAtRest(kit: Kit, store: RunStore, asked: Rewrite): Promise<Rewritten> {
  const context = await openContext(kit, await loadSettings(kit), store);
  return rewriteBranch(context, asked).finally(context.close);
}
