// `advisor review --fix`: a run whose tasks are a review's confirmed notes, and a review of its branch.
import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { badInput, fenced, oneLine, stoppedByRule } from '@advisor-kit/core';
import { bySeverity, describeNote, type Note, type Severity } from '@advisor-kit/core/notes';
import { reviewRules } from '@advisor-kit/core/rules/review';
import type { Settings } from '@advisor-kit/core/settings';
import { asInput } from '../run/collect.js';
import { runsWithBranch } from '../run/controls.js';
import { runWith } from '../run/operations.js';
import { secretsIn } from '../run/problems.js';
import { asBytes, gitIn, makeCommit, split, withOwnGit } from '../run/repository.js';
import { renderOutcome } from '../run/summary.js';
import { viewOfRun } from '../run/view.js';
import { gitAnswer } from '../system/git.js';
import type { Kit } from '../system/kit.js';
import { projectRoot } from '../system/project.js';
import { loadSettings } from '../system/settings.js';
import { goalTask, type ListedTask } from '../tasks/task.js';
import { changeBetween } from '../workspace/change.js';
import { linesOf, type Snapshot } from '../workspace/changed-files.js';
import { commitSnapshot } from '../workspace/snapshot.js';
import { type ReviewRequest, reviewSubject } from './on-request.js';
import { readSubject } from './subject.js';

const rules = reviewRules.fix;

function taskOf(note: Note, at: number): ListedTask {
  const quote = note.quote ? [`It quoted:\n${fenced(note.quote)}`] : [];
  return {
    ...goalTask(`Fix: ${oneLine(note.text, 120)}`, at + 1),
    details: [rules.task, describeNote(note), ...quote].join('\n\n'),
    criteria: note.trigger ? [rules.criterion] : [],
    files: note.file ? [note.file] : [],
  };
}

/**
 * The uncommitted work as a commit on HEAD, on no branch. A snapshot's tree will not do: it holds
 * stamps for some files, and has passed none of the user's filters. Their index is left as it is.
 */
async function commitWork(kit: Kit, settings: Settings, work: Snapshot, isStaged?: boolean) {
  const head = await commitSnapshot(kit, work.commit ?? 'HEAD');
  if (!head?.commit) {
    const message = 'This repository has no commit that a branch of fixes could start from.';
    throw badInput('no_commit', message, 'Make a first one, then start again.');
  }
  if (head.tree === work.tree) return { base: head.commit };
  // Given a file of a submodule, git would put that one file in the submodule's place.
  const isNested = (path: string) => projectRoot(dirname(join(work.root, path))) !== work.root;
  const files = (await changeBetween(kit, settings, head, work)).files.filter(
    ({ path, unread }) =>
      unread !== 'denied path' && unread !== 'another repository' && !isNested(path),
  );
  for (const file of files) {
    if ((await secretsIn(linesOf(file, '+').join('\n'), [kit.env])).length === 0) continue;
    throw badInput(
      'uncommitted_secret',
      `${oneLine(file.path, 200)} has a new secret, and the fixes would start from a commit of it.`,
      'Take it out or, if it is made up, commit that file yourself. Then start again.',
    );
  }

  const own = { ...withOwnGit(kit), cwd: work.root };
  const index = join(kit.home, `index-${randomUUID()}`);
  const git = gitIn({ ...own, env: { ...own.env, GIT_INDEX_FILE: index } });
  const paths = new Set(files.flatMap(({ path, oldPath = path }) => [oldPath, path]).map(asBytes));
  try {
    await git.bytes(['read-tree', head.commit]);
    const flags = isStaged ? ['--force-remove'] : ['--add', '--remove', '--replace'];
    await git.bytes(['update-index', ...flags, '-z', '--stdin'], asInput([...paths]));
    if (isStaged) {
      const staged = split(await gitIn(own).bytes(['ls-files', '--stage', '-z']));
      const wanted = staged.filter((entry) => paths.has(entry.slice(entry.indexOf('\t') + 1)));
      await git.bytes(['update-index', '-z', '--index-info'], asInput(wanted));
    }
    const base = await makeCommit(own, {
      tree: await git.line(['write-tree']),
      parents: [head.commit],
      message: `${rules.workSubject}\n`,
      sign: (await git.ask(['config', '--bool', 'commit.gpgsign'])) === 'true',
    });
    return { base, fromUncommitted: true };
  } finally {
    await rm(index, { force: true });
  }
}

/** The same command typed twice must not pay for the same fixes twice. */
async function refuseIfFixed(kit: Kit, base: string, tasks: ListedTask[]): Promise<void> {
  const treeOf = (commit: string) => gitAnswer(kit, ['rev-parse', `${commit}^{tree}`]);
  const tree = await treeOf(base);
  for (const run of await runsWithBranch(kit)) {
    if (!run.fixesReview || (await treeOf(run.base)) !== tree) continue;
    const view = await viewOfRun(kit, run);
    const fixed = view.tasks.filter(({ commit }) => commit).map(({ title }) => title);
    if (!tasks.every(({ title }) => fixed.includes(title))) continue;
    throw stoppedByRule(
      'already_fixed',
      `${run.id} has made fixes for these notes already, and your files do not have them yet.`,
      `Read \`advisor report ${run.id}\`, and take them with \`${view.next.merge}\`. To start again, add --fresh.`,
    );
  }
}

/** `fix` is missing where no note of severity `least` or worse is confirmed. */
export async function reviewAndFix(
  kit: Kit,
  request: ReviewRequest,
  flags: Parameters<typeof runWith>[1],
  least: Severity = 'nit',
) {
  const settings = await loadSettings(kit);
  kit.progress('Reading the work');
  const subject = await readSubject(kit, settings, request);
  const review = await reviewSubject(kit, settings, request, { subject });
  const notes = review.notes
    .filter((note) => note.state === 'delivered' && bySeverity(note, { severity: least }) <= 0)
    .sort(bySeverity);
  if (notes.length === 0 || !subject.after) return { ...review, fix: undefined };

  const start = await commitWork(kit, settings, subject.after, request.staged);
  const backlog = { tasks: notes.map(taskOf), context: [] };
  if (!request.fresh) await refuseIfFixed(kit, start.base, backlog.tasks);
  // Nobody would read the second review of a detached run, so that one reviews its own branch.
  const skipBranchReview = !flags.detach;
  const run = await runWith(kit, flags, { goal: rules.goal, backlog, skipBranchReview, ...start });

  const hasEnded = skipBranchReview && !kit.signal.aborted && run.state !== 'stopped';
  const tip =
    hasEnded && run.tasks.some(({ commit }) => commit)
      ? await commitSnapshot(kit, `refs/heads/${run.branch}`)
      : undefined;
  const range = tip && {
    from: subject.before,
    to: tip,
    base: subject.base,
    name: () => run.branch,
  };
  const again =
    range &&
    (await reviewSubject(kit, settings, request, {
      subject: await readSubject(kit, settings, { ...request, range }),
      isApart: true,
    }));

  return { ...review, fix: { run, summary: renderOutcome(run), review: again } };
}
