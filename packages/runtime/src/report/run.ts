// What only `advisor run` leaves: work kept by task, and a branch to merge or clean up.

import { describeError, oneLine, plural, shellWord } from '@advisor-kit/core';
import type { Settings } from '@advisor-kit/core/settings';
import type { LeadView } from '../lead/view.js';
import { refPrefix } from '../run/repository.js';
import { gitAnswer } from '../system/git.js';
import type { Kit } from '../system/kit.js';
import { projectRoot } from '../system/project.js';
import { loadSettings } from '../system/settings.js';
import { changeBetween } from '../workspace/change.js';
import { showChange } from '../workspace/show-change.js';
import type { ReportTask, TaskDiff } from './history.js';

interface NextStep {
  step: 'merge' | 'resume' | 'retry' | 'stop' | 'clean up';
  text: string;
  commands: string[];
}

/** The page shows the diffs of this many tasks, with this many characters each and in all. */
const diffLimits = { tasks: 100, perTask: 60_000, total: 2_000_000 };

export type RunView = LeadView & Required<Pick<LeadView, 'run'>>;

export const isRunView = (lead: LeadView | undefined): lead is RunView => lead?.run !== undefined;

/** Only the user can move it on: it is paused, or waits with no time set. */
export const waitsForUser = ({ state, hold }: LeadView): boolean =>
  state === 'paused' || (state === 'held' && !hold?.until);

/** Its process lives, and works or waits for a time. */
export const isUnderWay = (lead: LeadView): boolean =>
  !lead.endedAt && !lead.unattended && !waitsForUser(lead);

/** What git has of a run now. The user may have merged or removed any of it since. */
interface GitState {
  tip?: string;
  isMerged: boolean;
  hasWorktree: boolean;
  /** The commit under each ref that keeps a task's work. */
  refs: Map<string, string>;
}

const refFolder = ({ id }: RunView) => `${refPrefix}${id}/`;

export async function readGitState(kit: Kit, lead: RunView): Promise<GitState> {
  const { branch, head, worktree } = lead.run;
  const own = `refs/heads/${branch}`;
  const [listing = '', merged, worktrees = ''] = await Promise.all([
    gitAnswer(kit, ['for-each-ref', '--format=%(refname) %(objectname)', own, refFolder(lead)]),
    gitAnswer(kit, ['merge-base', '--is-ancestor', head, 'HEAD']),
    gitAnswer(kit, ['worktree', 'list', '--porcelain']),
  ]);
  const refs = new Map(
    [...listing.matchAll(/^(\S+) (\w+)$/gm)].map(([, ref = '', id = '']) => [ref, id]),
  );
  const tip = refs.get(own);
  refs.delete(own);
  const hasWorktree = worktrees.split('\n').includes(`worktree ${worktree}`);
  return { tip, isMerged: merged !== undefined, hasWorktree, refs };
}

function merge({ tasks, run }: RunView, { tip, isMerged }: GitState): NextStep[] {
  const done = tasks.filter(({ commit }) => commit);
  if (done.length === 0) return [];
  if (isMerged)
    return [{ step: 'merge', text: 'Your branch has these commits already.', commands: [] }];
  const unchecked = done.filter(({ checked }) => !checked).length;
  const unseen = done.filter(({ gaps }) => gaps?.length).length;
  const sentences = [
    `Takes in the commits of ${plural(done.length, 'task')}.`,
    unchecked > 0 && `No check was run on ${unchecked} of them.`,
    unseen > 0 && `The advisor saw only part of ${unseen} of them.`,
    // A killed worker's own commit may be on the branch, and nothing has checked it.
    tip !== run.head &&
      `The branch ${tip ? 'has moved since' : 'is gone'}, so this names the run's last commit.`,
  ];
  const text = sentences.filter(Boolean).join(' ');
  const name = tip === run.head ? shellWord(run.branch) : run.head;
  return [{ step: 'merge', text, commands: [`git merge ${name}`] }];
}

function goOn(lead: RunView): NextStep[] {
  const { id, tasks, endedAt, state } = lead;
  const resume = `advisor run --resume ${id}`;
  // Only a live lead takes an answer, and only consent reopens a risk.
  const parked = tasks.filter((it) => it.state === 'parked' && !it.risks);
  const asking = parked.filter(({ cause }) => cause === 'question' && !endedAt);
  const hasWork = tasks.some((it) => it.state === 'active' || (it.state === 'open' && !it.blocked));
  const steps: NextStep[] = [];
  if (hasWork || (asking.length > 0 && state !== 'done')) {
    const text = hasWork ? 'Goes on with the open tasks.' : 'Goes on once you have answered.';
    steps.push({ step: 'resume', text, commands: [resume] });
  }
  if (parked.length > asking.length) {
    const text = `Gives ${plural(parked.length, 'parked task')} a fresh try.`;
    steps.push({ step: 'retry', text, commands: [`${resume} --retry`] });
  }
  return steps;
}

function cleanUp(lead: RunView, { tip, hasWorktree, refs }: GitState): NextStep[] {
  const { id, endedAt, run } = lead;
  const commands = [
    !endedAt && `advisor lead stop ${id}`,
    hasWorktree && `git worktree remove --force ${shellWord(run.worktree)}`,
    tip && `git branch -d ${shellWord(run.branch)}`,
    refs.size > 0 &&
      `git for-each-ref --format='delete %(refname)' ${refFolder(lead)} | git update-ref --stdin`,
  ].filter((command) => typeof command === 'string');
  if (commands.length === 0) return [];
  const loses = refs.size > 0 || (hasWorktree && run.work);
  const sentences = [
    'When you are done with this run.',
    loses && 'It deletes the work of unfinished tasks.',
    tip && 'Git keeps a branch that is not merged.',
  ];
  return [{ step: 'clean up', text: sentences.filter(Boolean).join(' '), commands }];
}

/** Git's commands mean something only in the run's own project. */
export function enterProject({ cwd }: Kit, project: string): string {
  return projectRoot(cwd) === project ? '' : `cd ${shellWord(project)} && `;
}

export function runOf(caller: Kit, lead: RunView, inGit: GitState) {
  const { branch, worktree, head } = lead.run;
  const stop: NextStep = {
    step: 'stop',
    text: 'The run is still under way. This ends it.',
    commands: [`advisor lead stop ${lead.id}`],
  };
  const isLeft = inGit.tip !== undefined || !lead.endedAt;
  const later = isUnderWay(lead)
    ? [stop]
    : [...(isLeft ? goOn(lead) : []), ...cleanUp(lead, inGit)];
  const enter = enterProject(caller, projectRoot(lead.cwd));
  const next = [...merge(lead, inGit), ...later].map((step) => ({
    ...step,
    commands: step.commands.map((it) => (it.startsWith('git ') ? enter + it : it)),
  }));
  return { branch, worktree, base: lead.startCommit, head, next };
}

/** Gives each task the diff of its commit or kept work, as an advisor would be shown it. */
export async function addDiffs(kit: Kit, tasks: ReportTask[], { refs }: GitState) {
  const room = { ...diffLimits };
  const notShown = (failure: string): TaskDiff => ({ patch: '', omitted: [], failure });
  let settings: Settings | undefined;

  async function diffOf(commit: string): Promise<TaskDiff> {
    if (room.tasks-- < 1 || room.total < room.perTask)
      return notShown('The page has no room for it.');
    settings ??= await loadSettings({ ...kit, warn() {} });
    const side = (name: string) => ({ root: kit.cwd, tree: `${name}^{tree}` });
    const change = await changeBetween(kit, settings, side(`${commit}^`), side(commit));
    const { patch, omitted } = await showChange(kit, change, room.perTask);
    room.total -= patch.length;
    return { patch, omitted };
  }

  for (const { work } of tasks) {
    const commit = work?.commit ?? refs.get(work?.ref ?? '');
    if (!work || !commit) continue;
    work.diff = await diffOf(commit).catch((error: unknown) => {
      kit.signal.throwIfAborted();
      return notShown(oneLine(describeError(error), 400));
    });
  }
}
