// What only `advisor run` leaves: a branch, whether it merges, and the commands that come next.
import { plural } from '@advisor-kit/core';
import type { LeadView } from '../lead/view.js';
import { refPrefixOf } from '../run/commits.js';
import { tryPatch } from '../run/patch.js';
import type { RunView } from '../run/view.js';
import { gitAnswer, runGit } from '../system/git.js';
import type { Kit } from '../system/kit.js';

export interface NextStep {
  step: 'merge' | 'pull request' | 'resume' | 'retry' | 'stop' | 'clean up';
  text: string;
  commands: string[];
}

/** Only the user can move it on: it is paused, or waits with no time set. */
export const waitsForUser = ({ state, hold }: LeadView | RunView): boolean =>
  state === 'paused' || (state === 'held' && !hold?.until);

/** Its process lives, and works or waits for a time. */
export const isUnderWay = (run: RunView): boolean =>
  !run.endedAt && !run.unattended && !waitsForUser(run);

/** What taking the run's work would do in the user's checkout, which is on `into`. */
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
  hasRemote: boolean;
  /** The commit under each ref that keeps a task's work. */
  refs: Map<string, string>;
}

async function tryMerge(kit: Kit, { run, startCommit }: RunView): Promise<Merge> {
  const { head } = run;
  if (head === startCommit) return { state: 'empty' };
  if (run.fromUncommitted)
    return { state: await tryPatch(kit, startCommit, head), into: 'your files' };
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
  const [isClean, tree, ...conflicts] = String(result.stdout).split('\0').filter(Boolean);
  if (isClean !== '1') return { state: 'conflict', conflicts };
  // After a squash or a rebase, a merge would change nothing.
  const isSame = tree === (await gitAnswer(kit, ['rev-parse', 'HEAD^{tree}']));
  return { state: isSame ? 'merged' : 'clean' };
}

export async function readGitState(kit: Kit, run: RunView): Promise<GitState> {
  const own = `refs/heads/${run.run.branch}`;
  const [listing = '', merge, into, remotes, unmerged] = await Promise.all([
    gitAnswer(kit, ['for-each-ref', '--format=%(refname) %(objectname)', own, refPrefixOf(run.id)]),
    tryMerge(kit, run),
    gitAnswer(kit, ['symbolic-ref', '--quiet', '--short', 'HEAD']),
    gitAnswer(kit, ['remote']),
    gitAnswer(kit, ['rev-list', run.run.head, '--not', 'HEAD']),
  ]);
  const refs = new Map(
    [...listing.matchAll(/^(\S+) (\w+)$/gm)].map(([, ref = '', id = '']) => [ref, id]),
  );
  // A later run may have taken the name of a branch that this one has given up, or never made.
  const hasBranch = refs.delete(own) && !run.run.cleanedAt && !run.run.refused;
  return {
    hasBranch,
    merge: { into, ...merge },
    unmerged: unmerged ? unmerged.split('\n') : [],
    hasRemote: Boolean(remotes),
    refs,
  };
}

function mergeSteps({ id, tasks, run, next, startCommit }: RunView, inGit: GitState): NextStep[] {
  const { hasBranch, hasRemote, merge, unmerged } = inGit;
  if (!next.merge || merge.state === 'gone') return [];
  if (merge.state === 'merged')
    return [{ step: 'merge', text: 'You have this work already.', commands: [] }];
  const done = tasks.filter(({ commit, earlier }) => commit && !earlier);
  const unchecked = done.filter(({ checked }) => !checked).length;
  const own = new Set(done.map(({ commit }) => commit));
  if (run.fromUncommitted) own.add(startCommit);
  const others = unmerged.filter((commit) => !own.has(commit)).length;
  const unseen = done.filter(({ gaps }) => gaps?.length).length;
  const sentences = [
    run.fromUncommitted
      ? `Adds the work of ${plural(done.length, 'task')} to your files, and commits nothing.`
      : `Takes in the commits of ${plural(done.length, 'task')}.`,
    unchecked > 0 && `No check has passed on ${unchecked} of them.`,
    unseen > 0 && `The advisor saw only part of ${unseen} of them.`,
    others > 0 &&
      `The branch also has ${plural(others, 'commit')} that the run did not make or check.`,
    !hasBranch && "The branch is gone, so this names the run's last commit.",
    merge.state === 'conflict' && 'It will stop at a conflict.',
  ];
  const text = sentences.filter(Boolean).join(' ');
  const steps: NextStep[] = [{ step: 'merge', text, commands: [next.merge] }];
  if (hasBranch && hasRemote && !run.fromUncommitted) {
    const text = 'Or this pushes the branch, and opens one with gh.';
    steps.push({ step: 'pull request', text, commands: [`advisor run pr --run ${id}`] });
  }
  return steps;
}

function laterSteps(view: RunView, { hasBranch }: GitState): NextStep[] {
  const { id, next, run } = view;
  const step = (step: NextStep['step'], command: string | false | undefined, text: string) =>
    command ? [{ step, text, commands: [command] }] : [];
  if (isUnderWay(view))
    return step('stop', `advisor lead stop ${id}`, 'The run is still under way. This ends it.');
  return [
    ...step('resume', hasBranch && next.resume, 'Goes on with the open tasks.'),
    ...step('retry', hasBranch && next.retry, 'Gives the parked tasks a fresh try.'),
    ...step(
      'clean up',
      !run.cleanedAt && !run.refused && `advisor run clean --run ${id}`,
      'When you are done with this run. It asks before it deletes work that is not merged.',
    ),
  ];
}

export function runOf(view: RunView, inGit: GitState, to: string) {
  const { branch, worktree, head, jobs, sandbox, upgraded } = view.run;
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
    next: [...mergeSteps(view, inGit), ...laterSteps(view, inGit)],
    workers: view.workers,
    caps: view.caps,
    /** Of each cap. Hours count from the latest resume. */
    used: { turns: view.turns, hours, tokens, dollars },
  };
}
