// Gets a run's worktree ready: made and set up at the start, and put in order after a kill.
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { failed, keepEnds, oneLine, plainText, plural, stoppedByRule } from '@advisor-kit/core';
import { note } from '@advisor-kit/core/lead';
import { asksForGreen, nextRef, type RunLead, runRules, taskOf } from '@advisor-kit/core/run';
import type { HeadlessHost } from '../../agents/headless.js';
import { runProcess } from '../../platform/process/run.js';
import { redact } from '../../platform/redaction/index.js';
import { checkTree } from './close.js';
import { changeRun, placeOf, type Running, readRun } from './context.js';
import { stageWork } from './deliver.js';
import * as tree from './worktree.js';

const shownOutput = 1500;

/** The usual check and setup of a project of this kind. */
export const suggestionsFor = (folder: string) =>
  runRules.suggestedChecks.find(({ file }) => existsSync(join(folder, file)));

export async function runSetup({ kit, settings }: Running, { run }: RunLead): Promise<void> {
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

/** Returns whether the checks fail, which they may only where that is the job. */
async function checkStart(running: Running, lead: RunLead): Promise<boolean> {
  running.kit.progress('Checking the start');
  const outcome = await checkTree(running, lead);
  if (!outcome || outcome.result === 'passed') return false;
  if (lead.run.redStart || asksForGreen(lead)) return true;
  const setup = suggestionsFor(lead.cwd)?.setup;
  const example = setup && !lead.run.setup ? `, as in --setup "${setup}"` : '';
  throw stoppedByRule(
    'red_start',
    `The check \`${oneLine(outcome.command, 200)}\` ${outcome.summary} before any work, so no task could pass. Nothing was spent.\n${keepEnds(outcome.output, shownOutput)}`.trim(),
    `The run starts from your last commit, without ignored or uncommitted files. Commit a fix, or prepare the tree with --setup${example}. If making the checks pass is the job, add --red-start.`,
  );
}

async function create(running: Running, lead: RunLead, host: HeadlessHost): Promise<void> {
  const { kit } = running;
  const place = placeOf(kit, lead);
  kit.progress('Making the worktree');
  await tree.createWorktree(place);
  await mkdir(lead.run.folder, { recursive: true });
  await tree.copyUncommitted(place, host.projectFiles);
  await runSetup(running, lead);
  const redStart = await checkStart(running, lead);
  // These changes are no task's, and would make an idle one look done.
  const touched = await tree.changedFiles(place);
  if (touched.length > 0) {
    kit.warn(
      `The setup or the checks changed ${plural(touched.length, 'tracked file')}, such as ${touched[0]}. That is undone.`,
    );
    await tree.resetTree(place);
  }
  await changeRun(running, ({ lead: { run } }) => Object.assign(run, { ready: true, redStart }));
}

/** Commits that the user has added to the branch between two nights become its last good one. */
async function followBranch(running: Running, lead: RunLead): Promise<void> {
  const place = placeOf(running.kit, lead);
  const tip = await tree.tipOf(place);
  if (!tip || tip === place.head || lead.run.work?.passed || tree.isInTurn(place)) return;
  await changeRun(running, (step) => {
    Object.assign(step.lead.run, { head: tip, recheck: !step.lead.run.redStart });
    // What was said of the work in hand was said against another base.
    step.lead.open = undefined;
    note(
      step,
      'branch_moved',
      `${place.branch} has moved to ${tip.slice(0, 7)}, and the run goes on from there.`,
      { commit: tip },
    );
  });
}

export async function prepareTree(running: Running, host: HeadlessHost): Promise<RunLead> {
  const { kit } = running;
  let lead = await readRun(running);
  const place = placeOf(kit, lead);
  const elsewhere = await tree.otherCheckout(place);
  if (elsewhere) {
    throw stoppedByRule(
      'branch_in_use',
      `The branch ${place.branch} is checked out in ${elsewhere}.`,
      'Switch to another branch there, then resume.',
    );
  }
  const task = taskOf(lead);
  await tree.removeStaleLocks(place, task ? [nextRef(lead, task)] : []);
  if (lead.run.ready && !tree.hasWorktree(place)) {
    await changeRun(running, ({ lead: it }) => {
      Object.assign(it.run, { ready: false, work: undefined });
      it.open = undefined;
    });
    await tree.forgetTurn(place);
  }
  await followBranch(running, await readRun(running));
  lead = await readRun(running);
  if (!lead.run.ready) await create(running, lead, host);
  else if (tree.isInTurn(place)) await stageWork(running, lead);
  return readRun(running);
}
