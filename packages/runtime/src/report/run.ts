// What only `advisor run` leaves: a branch, whether it merges, and the commands that come next.
import { plural, shellWord } from '@advisor-kit/core';
import type { LeadView } from '../lead/view.js';
import type { RunView } from '../run/view.js';
import { gitAnswer, runGit } from '../system/git.js';
import type { Kit } from '../system/kit.js';
import { projectRoot } from '../system/project.js';

interface NextStep {
  step: 'merge' | 'resume' | 'retry' | 'stop' | 'clean up';
  text: string;
  commands: string[];
}

/** Only the user can move it on: it is paused, or waits with no time set. */
export const waitsForUser = ({ state, hold }: LeadView | RunView): boolean =>
  state === 'paused' || (state === 'held' && !hold?.until);

/** Its process lives, and works or waits for a time. */
export const isUnderWay = (run: RunView): boolean =>
  !run.endedAt && !run.unattended && !waitsForUser(run);

/** What `git merge` of the run's work would do in the user's checkout, which is on `into`. */
export interface Merge {
  state: 'empty' | 'gone' | 'merged' | 'clean' | 'conflict' | 'unknown';
  into?: string;
  conflicts?: string[];
}

/** What git has of a run now. The user may have merged or removed any of it since. */
interface GitState {
  hasBranch: boolean;
  merge: Merge;
  /** The commits that a merge would bring. */
  unmerged: string[];
  /** The linked worktree that 0.2.0 made for it, if that is still there. */
  worktree?: string;
  /** The commit under each ref that keeps a task's work. */
  refs: Map<string, string>;
}

const refFolder = ({ id }: RunView) => `refs/advisor/${id}/`;

async function tryMerge(kit: Kit, { run: { head }, startCommit }: RunView): Promise<Merge> {
  if (head === startCommit) return { state: 'empty' };
  const [ours, base] = await Promise.all([
    gitAnswer(kit, ['rev-parse', '--verify', '--quiet', 'HEAD']),
    gitAnswer(kit, ['merge-base', 'HEAD', head]),
  ]);
  if (!base) return { state: 'gone' };
  if (base === head) return { state: 'merged' };
  if (base === ours) return { state: 'clean' };
  // With --stdin, a conflict is an answer and no exit code, so it cannot be taken for a failure.
  const args = ['merge-tree', '--stdin', '--name-only', '--no-messages'];
  const result = await runGit(kit, args, { input: Buffer.from(`${ours} ${head}\n`) });
  if (!result.ok) return { state: 'unknown' };
  const [isClean, , ...conflicts] = String(result.stdout).split('\0').filter(Boolean);
  return isClean === '1' ? { state: 'clean' } : { state: 'conflict', conflicts };
}

export async function readGitState(kit: Kit, run: RunView): Promise<GitState> {
  const own = `refs/heads/${run.run.branch}`;
  const [listing = '', merge, into, worktrees = '', unmerged] = await Promise.all([
    gitAnswer(kit, ['for-each-ref', '--format=%(refname) %(objectname)', own, refFolder(run)]),
    tryMerge(kit, run),
    gitAnswer(kit, ['symbolic-ref', '--quiet', '--short', 'HEAD']),
    gitAnswer(kit, ['worktree', 'list', '--porcelain']),
    gitAnswer(kit, ['rev-list', `HEAD..${run.run.head}`]),
  ]);
  const refs = new Map(
    [...listing.matchAll(/^(\S+) (\w+)$/gm)].map(([, ref = '', id = '']) => [ref, id]),
  );
  const hasBranch = refs.delete(own);
  const worktree = new RegExp(`^worktree (.*-${run.id})$`, 'm').exec(worktrees)?.[1];
  return {
    hasBranch,
    merge: { ...merge, into },
    unmerged: unmerged ? unmerged.split('\n') : [],
    worktree,
    refs,
  };
}

function mergeStep({ tasks, run }: RunView, { hasBranch, merge, unmerged }: GitState): NextStep[] {
  const done = tasks.filter(({ commit, earlier }) => commit && !earlier);
  if (done.length === 0 || merge.state === 'gone') return [];
  if (merge.state === 'merged')
    return [{ step: 'merge', text: 'Your branch has these commits already.', commands: [] }];
  const unchecked = done.filter(({ checked }) => !checked).length;
  const own = new Set(done.map(({ commit }) => commit));
  const others = unmerged.filter((commit) => !own.has(commit)).length;
  const unseen = done.filter(({ gaps }) => gaps?.length).length;
  const sentences = [
    `Takes in the commits of ${plural(done.length, 'task')}.`,
    unchecked > 0 && `No check has passed on ${unchecked} of them.`,
    unseen > 0 && `The advisor saw only part of ${unseen} of them.`,
    others > 0 &&
      `The branch also has ${plural(others, 'commit')} that the run did not make or check.`,
    !hasBranch && "The branch is gone, so this names the run's last commit.",
    merge.state === 'conflict' && 'It will stop at a conflict.',
  ];
  const text = sentences.filter(Boolean).join(' ');
  const name = hasBranch ? shellWord(run.branch) : run.head;
  return [{ step: 'merge', text, commands: [`git merge ${name}`] }];
}

function goOn({ id, tasks }: RunView): NextStep[] {
  const resume = `advisor run --resume ${id}`;
  // A question comes back with its answer, and a risk with consent.
  const failed = tasks.filter(
    (it) => it.state === 'parked' && !it.risks && it.cause !== 'question',
  );
  const steps: NextStep[] = [];
  if (tasks.some((it) => it.state === 'active' || (it.state === 'open' && !it.blocked)))
    steps.push({ step: 'resume', text: 'Goes on with the open tasks.', commands: [resume] });
  if (failed.length > 0) {
    const text = 'Gives the parked tasks a fresh try.';
    steps.push({ step: 'retry', text, commands: [`${resume} --retry`] });
  }
  return steps;
}

function cleanUp({ id }: RunView, { hasBranch, worktree, refs }: GitState): NextStep[] {
  if (!hasBranch && !worktree && refs.size === 0) return [];
  const text =
    'When you are done with this run. It asks before it deletes work that is not merged.';
  return [{ step: 'clean up', text, commands: [`advisor run clean --run ${id}`] }];
}

/** Git's commands mean something only in the run's own project. */
export function enterProject({ cwd }: Kit, project: string): string {
  return projectRoot(cwd) === project ? '' : `cd ${shellWord(project)} && `;
}

export function runOf(caller: Kit, view: RunView, inGit: GitState, to: string) {
  const { branch, worktree, head, jobs, sandbox, upgraded } = view.run;
  const stop: NextStep = {
    step: 'stop',
    text: 'The run is still under way. This ends it.',
    commands: [`advisor lead stop ${view.id}`],
  };
  const later = isUnderWay(view)
    ? [stop]
    : [...(inGit.hasBranch ? goOn(view) : []), ...cleanUp(view, inGit)];
  const enter = enterProject(caller, projectRoot(view.cwd));
  const next = [...mergeStep(view, inGit), ...later].map((step) => ({
    ...step,
    commands: step.commands.map((it) => (it.startsWith('git ') ? enter + it : it)),
  }));
  const { tokens, dollars } = view.spend;
  const hours = Math.max(0, Date.parse(to) - Date.parse(view.run.since)) / 3_600_000;
  const flaky = view.run.flaky.map(({ command }) => command);
  const merge: Merge =
    inGit.hasBranch || inGit.merge.state === 'merged' ? inGit.merge : { state: 'gone' };
  return {
    branch,
    worktree,
    base: view.startCommit,
    head,
    jobs,
    sandbox,
    upgraded,
    flaky,
    merge,
    next,
    workers: view.workers,
    caps: view.caps,
    /** Of each cap. Hours count from the latest resume. */
    used: { turns: view.turns, hours, tokens, dollars },
  };
}
