// The commands that act on a run's branch as a whole.
import { badInput, exitCodes, oneLine, plural, stoppedByRule } from '@advisor-kit/core';
import * as z from 'zod';
import { text } from '../lead/flags.js';
import { gitAnswer } from '../system/git.js';
import type { Kit } from '../system/kit.js';
import { defineOperation } from '../system/operation.js';
import { projectRoot } from '../system/project.js';
import type { Rewrite, Rewritten } from './controls.js';
import { leftoverLine } from './summary.js';

export const whichRun = {
  run: text(200)
    .optional()
    .describe("the id or branch of a run; by default this repository's latest"),
};

/** The run, and a kit that works at its project's top, as the user's branch may lack its subfolder. */
async function open(caller: Kit, name: string | undefined, isReadOnly = false) {
  if (caller.caller !== 'user' && !isReadOnly) {
    throw stoppedByRule(
      'user_only',
      "Only the user may rewrite, push or delete a run's branch, and this call comes from an agent.",
      'Ask the user to run the command in their own terminal.',
    );
  }
  const { findRun, requireFolder } = await import('./controls.js');
  const { withOwnGit } = await import('./repository.js');
  const run = await findRun(caller, name, { latest: true });
  return { run, kit: withOwnGit({ ...caller, cwd: requireFolder(run, projectRoot(run.cwd)) }) };
}

/** The run's own process does it, if there is one. */
async function askForRewrite(kit: Kit, id: string, asked: Rewrite): Promise<Rewritten> {
  await (await import('./upgrade.js')).retireWorktree(kit, id);
  const { rewriteAtRest } = await import('./rewrite.js');
  const { rewriteRun } = await import('./controls.js');
  return rewriteRun(kit, id, asked, (it, store) => rewriteAtRest(kit, store, it));
}

export async function dropCommit(caller: Kit, id: string, task: number): Promise<Rewritten> {
  return askForRewrite((await open(caller, id)).kit, id, { task });
}

export const describeRewrite = ({ replayed, oldTip }: Rewritten, isChecked: boolean): string =>
  [
    replayed > 0 && `${plural(replayed, 'commit')} made again${isChecked ? ' and checked' : ''}.`,
    `The branch as it was: ${oldTip}`,
  ]
    .filter(Boolean)
    .join(' ');

export const branchOperations = [
  defineOperation({
    command: 'run rebase',
    summary: "Put a run's commits on a newer base, and check each again",
    input: z.object({
      onto: text(200)
        .optional()
        .describe('the new base; by default the branch that the run started from'),
      ...whichRun,
    }),
    async run(input, caller) {
      const { run, kit } = await open(caller, input.run);
      const name = input.onto ?? run.userBranch ?? 'HEAD';
      const query = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`];
      const onto = await gitAnswer(kit, query);
      if (!onto) {
        throw badInput(
          'bad_ref',
          `Git knows no commit called ${oneLine(name, 100)}.`,
          'Name one with --onto.',
        );
      }
      const rewritten = await askForRewrite(kit, run.id, { onto });
      return {
        id: run.id,
        branch: run.branch,
        onto: name.replace(/^refs\/heads\//, ''),
        checked: run.checks.length > 0,
        ...rewritten,
      };
    },
    render: (it) =>
      it.oldTip
        ? `${it.branch} is now on ${it.onto}. ${describeRewrite(it, it.checked)}`
        : `${it.branch} has all of ${it.onto} already.`,
  }),
  defineOperation({
    command: 'run pr',
    summary: "Push a run's branch, and open a pull request with gh",
    input: z.object({
      dryRun: z.boolean().optional().describe('show the pull request, and push nothing'),
      ...whichRun,
    }),
    async run({ run: name, dryRun = false }, caller) {
      const { run, kit } = await open(caller, name, dryRun);
      await (await import('./upgrade.js')).retireWorktree(kit, run.id);
      const { openPullRequest, planPullRequest } = await import('./pull-request.js');
      const plan = await planPullRequest(kit, run);
      const opened = dryRun ? undefined : await openPullRequest(kit, plan);
      return { ...plan, dryRun, url: opened?.url, updated: opened?.updated };
    },
    render({ branch, remote, base, title, body, draft, unpushed, url, updated }) {
      const own =
        unpushed > 0 ? `, with ${plural(unpushed, 'commit')} of yours that no remote had` : '';
      const what = `${draft ? 'a draft' : 'a'} pull request${base ? ` into ${base}` : ''}`;
      if (url === undefined)
        return `${title}\n\n${body}\n\nNothing was pushed. This would push ${branch} to ${remote}${own}, and open ${what}.`;
      return `Pushed ${branch} to ${remote}${own}, and ${updated ? 'updated its pull request' : `opened ${what}`}.\n${url}`;
    },
  }),
  defineOperation({
    command: 'run clean',
    summary: "Remove a run's clones, branch and refs",
    input: z.object({
      yes: z
        .boolean()
        .optional()
        .describe('stop the run and delete work that is not merged, without asking'),
      ...whichRun,
    }),
    async run({ run: name, yes = false }, caller) {
      const { run, kit } = await open(caller, name);
      const result = await (await import('./clean.js')).cleanRun(kit, run.id, yes);
      const left = await (await import('./controls.js')).runsWithBranch(kit);
      return { ...result, others: left.flatMap(({ id }) => (id === run.id ? [] : id)) };
    },
    render({ id, cleaned, removed, unmerged, others }) {
      if (!cleaned) {
        const remedy = `Merge what you want to keep, or delete it all: advisor run clean --run ${id} --yes`;
        return [
          'Nothing was removed. This work is not merged:',
          ...unmerged.map(leftoverLine),
          remedy,
        ].join('\n');
      }
      const heading = `${id} is cleaned up, and its report stays.${removed.length > 0 ? ' Removed:' : ''}`;
      const latest = others.at(-1);
      const more = `This repository has ${plural(others.length, 'other run')} to clean up. For the latest: advisor run clean --run ${latest}`;
      return [heading, ...removed.map(leftoverLine), ...(latest ? [more] : [])].join('\n');
    },
    exitCode: ({ cleaned }) => (cleaned ? exitCodes.done : exitCodes.stoppedByRule),
  }),
];
