// Pushes a run's branch and opens a pull request for it, with the user's own git and gh. Nothing else
// in the kit pushes.
import { badInput, failed, oneLine, plural, shellWord } from '@advisor-kit/core';
import { noteLine } from '../lead/wording.js';
import { gitAnswer } from '../system/git.js';
import type { Kit } from '../system/kit.js';
import { findProgram, runProcess } from '../system/process.js';
import { redact } from '../system/redaction.js';
import { readCommits } from './commits.js';
import { ownsBranch, type Run, readTasks } from './state.js';
import { doubtsOf, outcomeOfTask, type RunTaskView, type RunView, viewOfRun } from './view.js';

/** GitHub refuses a description of more than 65,536 characters. */
const room = { doubts: 10_000, done: 30_000, rest: 8000 };
/** The user's pre-push hook may run all the tests. */
const timeoutMs = 30 * 60_000;
const marks = ['<!-- advisor-kit: start -->', '<!-- advisor-kit: end -->'] as const;

/** A model's words must not format the page, mention a person, or close an issue. */
const asPlain = (text: string, limit = 400) =>
  oneLine(text, limit)
    .replace(/[\\`*_[\]<>&|~]/g, '\\$&')
    .replace(/(@(?=\w)|(?:#|\bGH-|\/issues\/|\/pull\/)(?=\d))/gi, '$1&#8203;');

function section(heading: string, items: string[], limit: number): string[] {
  let size = 0;
  const shown = items.filter((item) => {
    size += item.length + 3;
    return size <= limit;
  });
  if (shown.length < items.length) shown.push(`${items.length - shown.length} more are left out.`);
  return items.length > 0 ? [`## ${heading}`, shown.map((it) => `- ${it}`).join('\n')] : [];
}

const titleOf = ({ id, title }: RunTaskView) => `**${id}. ${asPlain(title, 200)}**`;

function doneItem(task: RunTaskView): string {
  const { commit = '', summary = '', requirements = [], accepted = [], gaps = [], notes } = task;
  const details = [
    ...requirements.map((it) => `${it.met ? 'Met' : 'Not met'}: ${it.text} (${it.evidence})`),
    ...accepted.map(({ flag, reason }) => `A test was weakened: ${flag} (${reason})`),
    ...gaps.map((gap) => `The advisor did not see ${gap}`),
    ...notes.filter((it) => it.fate === 'open' && it.severity === 'nit').map(noteLine),
  ];
  const first = `${titleOf(task)} (${commit.slice(0, 7)}${task.checked ? '' : ', not checked'})`;
  return [`${first} ${asPlain(summary)}`.trim(), ...details.map((it) => asPlain(it))].join(
    '\n  - ',
  );
}

function describe(view: RunView, done: RunTaskView[], issues: string[]): string {
  const { checks, advisor, run } = view;
  const rest = view.tasks.flatMap((task) => {
    const outcome = task.commit ? undefined : outcomeOfTask(task);
    const why = outcome === 'parked' ? task.question : task.summary;
    return outcome ? `${titleOf(task)} is ${outcome}. ${asPlain(why ?? '')}`.trim() : [];
  });
  const passing = (check: string) =>
    done.filter((it) => it.checked && (it.formerChecks ?? checks).includes(check)).length;
  const evidence = [
    checks.length === 0 && 'No check command was set.',
    ...checks.map(
      (it) =>
        `${asPlain(it)} passed on a clean checkout, for ${passing(it)} of ${plural(done.length, 'task')}.`,
    ),
    ...run.flaky.map(({ command }) => `${asPlain(command)} is flaky: it failed, then passed.`),
    advisor && `The advisor that reviewed the work was ${asPlain(advisor.model)}.`,
  ].filter((it) => typeof it === 'string');
  const doubts = doubtsOf(view).map(({ about, text }) => asPlain(`${about}: ${text}`, 600));
  return [
    marks[0],
    `A coding agent made these commits, in advisor-kit's ${view.id}. Its goal: ${asPlain(view.goal, 1000)}`,
    ...section('Open notes', doubts, room.doubts),
    ...section('Tasks', done.map(doneItem), room.done),
    ...section('Not in this branch', rest, room.rest),
    ...section('Evidence', evidence, room.rest),
    ...(issues.length > 0 ? [issues.map((it) => `Closes ${it}`).join('\n')] : []),
    marks[1],
  ].join('\n\n');
}

/** Where `git push` would send the user's own branch. */
async function remoteOf(kit: Kit, userBranch: string | undefined) {
  const all = (await gitAnswer(kit, ['remote']))?.split('\n').filter(Boolean) ?? [];
  const keys = [
    `branch.${userBranch}.pushRemote`,
    'remote.pushDefault',
    `branch.${userBranch}.remote`,
  ];
  const chosen = await Promise.all(keys.map((key) => gitAnswer(kit, ['config', key])));
  const name = [...chosen, 'origin', all.length === 1 ? all[0] : ''].find(
    (it) => it && all.includes(it),
  );
  if (!name) {
    throw badInput(
      'no_remote',
      all.length > 0
        ? 'It is not clear which remote to push to.'
        : 'This repository has no remote.',
      all.length > 0
        ? 'Choose one: git config remote.pushDefault NAME'
        : 'Add one: git remote add origin URL',
    );
  }
  // With a second remote this may be a fork, whose branch gh finds only by its owner.
  const url = all.length > 1 ? await gitAnswer(kit, ['remote', 'get-url', '--push', name]) : '';
  return { name, owner: /^(?:\w+:\/\/[^/]+\/|[^/]+:)([\w-]+)\/[^/]+\/?$/.exec(url ?? '')?.[1] };
}

export async function planPullRequest(kit: Kit, run: Run) {
  const view = await viewOfRun(kit, run);
  const { branch } = run;
  const base = run.userBranch?.replace(/^refs\/heads\//, '');
  const done = view.tasks.filter(({ commit, earlier }) => commit && !earlier);
  const query = ['rev-parse', '--verify', '--quiet', `refs/heads/${branch}`];
  const head = ownsBranch(run) && (await gitAnswer(kit, query));
  if (!head || done.length === 0) {
    const cause = head ? 'has no commit of a task' : 'is gone';
    throw badInput('nothing_to_push', `The branch ${branch} ${cause}.`, 'See `advisor report`.');
  }
  if (run.fromUncommitted) {
    throw badInput(
      'uncommitted_base',
      `${branch} starts with a commit of your uncommitted work, so nothing was pushed.`,
      `Commit that work yourself, then put the fixes on it: advisor run rebase --run ${run.id}`,
    );
  }
  const { tasks } = await readTasks(kit, run);
  const issues = tasks.flatMap(({ id, url }) => (done.some((it) => it.id === id) && url) || []);
  const [first] = (await readCommits(kit, ['-1', done[0]?.commit ?? head])) ?? [];
  const more = done.length > 1 ? `, and ${plural(done.length - 1, 'more task')}` : '';
  const { name: remote, owner } = await remoteOf(kit, base);
  const unpushed = await gitAnswer(kit, ['rev-list', '--count', run.base, '--not', '--remotes']);
  return {
    ...{ id: run.id, branch, head, remote, owner, base, issues },
    title: `${oneLine(first?.subject ?? '', 200)}${more}`,
    body: await redact(kit, describe(view, done, issues)),
    draft: view.needsYou,
    /** The user's own commits under the branch that no remote has. They are pushed with it. */
    unpushed: Number(unpushed ?? 0),
  };
}

type PullRequest = Awaited<ReturnType<typeof planPullRequest>>;

async function push(kit: Kit, { remote, branch }: PullRequest): Promise<void> {
  // After a drop or a rebase this replaces the run's earlier push, but never anyone else's commit.
  const flags = ['--force-with-lease', '--force-if-includes', '--no-follow-tags'];
  const args = ['push', ...flags, '--', remote, `refs/heads/${branch}:refs/heads/${branch}`];
  const pushed = await runProcess(kit, 'git', args, { timeoutMs });
  kit.signal.throwIfAborted();
  if (pushed.exitCode === 0) return;
  throw failed(
    'push_failed',
    await redact(
      kit,
      `\`git push\` failed: ${oneLine(`${pushed.stdout} ${pushed.stderr}`, 800) || pushed.ending}`,
    ),
    `Put that right, or push it yourself with \`git push ${shellWord(remote)} ${shellWord(branch)}\`. Then run this again.`,
  );
}

/** A pull request that is open already gets the new description, and keeps what people added to it. */
export async function openPullRequest(kit: Kit, plan: PullRequest) {
  const { branch, owner, base, title, body, draft } = plan;
  if (!findProgram(kit, 'gh')) {
    const remedy = 'Install it from https://cli.github.com, and run `gh auth login`.';
    throw badInput('not_installed', "This needs GitHub's `gh`, so nothing was pushed.", remedy);
  }
  const gh = (args: string[], input = '') =>
    runProcess(kit, 'gh', ['pr', ...args], { timeoutMs, input, maxOutput: 1_000_000 });
  const ghFailed = ({ stderr, ending }: Awaited<ReturnType<typeof gh>>) =>
    failed(
      'gh_failed',
      `${branch} is pushed, but \`gh\` failed: ${oneLine(stderr, 500) || ending}`,
      'Check `gh auth status`, then run this again.',
    );
  kit.progress(`Pushing ${branch}`);
  await push(kit, plan);
  const where = [
    '--head',
    owner ? `${owner}:${branch}` : branch,
    ...(base ? ['--base', base] : []),
  ];
  const args = ['create', ...where, '--title', title, '--body-file', '-'];
  const made = await gh(draft ? [...args, '--draft'] : args, body);
  if (made.exitCode === 0)
    return { url: made.stdout.trim().split('\n').at(-1) ?? '', updated: false };

  const url = /already exists:\s*(https?:\S+)/.exec(made.stderr)?.[1];
  if (!url) throw ghFailed(made);
  const old = await gh(['view', url, '--json', 'body', '--jq', '.body']);
  if (old.exitCode !== 0) throw ghFailed(old);
  const [before = '', rest = ''] = old.stdout.split(marks[0]);
  const parts = [before.trim(), body, rest.split(marks[1])[1]?.trim()];
  const edited = await gh(['edit', url, '--body-file', '-'], parts.filter(Boolean).join('\n\n'));
  if (edited.exitCode !== 0) throw ghFailed(edited);
  return { url, updated: true };
}
