// The end of a try at a task: one commit, or a ref and the last good tree.
import { formatDuration, keepEnds, oneLine } from '@advisor-kit/core';
import {
  type CheckOutcome,
  type FailedCheck,
  hold,
  leadRules,
  type Task,
} from '@advisor-kit/core/lead';
import {
  closePassed,
  closeRefused,
  closeRolledBack,
  commitMessage,
  keepStaged,
  nextRef,
  type RunLead,
  runRules,
} from '@advisor-kit/core/run';
import { readRunSpend, totalSpend } from '../../advisor/budget/ledger.js';
import { runChecks } from '../../modes/lead/checks.js';
import { latestSubjects } from '../../modes/lead/evidence.js';
import { riskFinder } from '../../modes/lead/risks.js';
import { record } from '../../platform/journal.js';
import { redact } from '../../platform/redaction/index.js';
import { cleanOutput } from '../../workspace/tool-calls.js';
import { changeRun, placeOf, type Running } from './context.js';
import * as tree from './worktree.js';

/** Runs the checks on the worktree as it stands. Undefined when there are none. */
export async function checkTree(
  { kit, settings }: Running,
  lead: RunLead,
  task?: number,
): Promise<CheckOutcome | undefined> {
  if (lead.checks.length === 0) return undefined;
  const outcome = await runChecks({ kit: { ...kit, cwd: lead.run.folder }, settings, lead, task });
  kit.signal.throwIfAborted();
  return outcome;
}

/** A hook that mends files and then fails, as formatters do, gets a second chance. */
async function commit(
  { kit, settings }: Running,
  lead: RunLead,
  task: Task,
): Promise<FailedCheck | undefined> {
  const place = placeOf(kit, lead);
  const earlier = await latestSubjects(kit, lead);
  const message = await redact(kit, commitMessage(lead, task, earlier));
  const timeoutMs = settings['lead.checkTimeoutSeconds'] * 1000;
  let run = await tree.commit(place, message, timeoutMs);
  if (run.exitCode && (await tree.hasUnstaged(place)))
    run = await tree.commit(place, message, timeoutMs);
  kit.signal.throwIfAborted();
  if (run.exitCode === 0) return undefined;
  const summary =
    run.ending === 'timeout'
      ? `did not end within ${formatDuration(timeoutMs)}`
      : `failed with exit code ${run.exitCode}`;
  const whole = await cleanOutput({ ...kit, cwd: place.worktree }, settings, run);
  const output = keepEnds(whole, leadRules.limits.checkOutput);
  const data = { task: task.id, output };
  await record(kit, {
    mode: 'lead',
    run: lead.id,
    event: 'commit_refused',
    text: `git commit ${summary}: ${oneLine(output, 200)}`,
    data,
  });
  return { result: 'failed', command: 'git commit', summary, output };
}

async function commitTask(running: Running, lead: RunLead, task: Task): Promise<void> {
  const { kit, settings } = running;
  const place = placeOf(kit, lead);
  const total = totalSpend(await readRunSpend(kit, lead.id));
  // A commit that is there already was made just before a kill.
  let made = await tree.newCommit(place);
  if (!made && (task.unchanged || (await tree.changedFiles(place)).length === 0)) {
    await tree.resetTree(place);
    await changeRun(running, (step) => closePassed(step, total));
    return;
  }
  let refusal: CheckOutcome | undefined = made ? undefined : await commit(running, lead, task);
  made ??= await tree.newCommit(place);
  if (made) {
    await tree.resetTree({ ...place, head: made.commit });
    // The pass was for another tree if a hook has changed a file since.
    refusal =
      made.tree === lead.run.work?.tree ? undefined : await checkTree(running, lead, task.id);
  }
  if (refusal && refusal.result !== 'passed') {
    await tree.takeBackBranch(place);
    const facts = { findRisks: riskFinder(settings), checkRetries: settings['lead.checkRetries'] };
    await changeRun(running, (step) => closeRefused(step, facts, refusal));
    return;
  }
  await changeRun(running, (step) => {
    if (made) keepStaged(step, made);
    closePassed(step, total, made);
  });
}

/** Commits or rolls back the work in the tree, whichever the lead has decided. */
export async function closeWork(running: Running, lead: RunLead, task: Task): Promise<void> {
  const { kit } = running;
  if (lead.run.work?.passed) {
    kit.progress('Committing');
    return commitTask(running, lead, task);
  }
  const ref = nextRef(lead, task);
  const why = await redact(kit, oneLine(task.question ?? task.lastTry ?? '', 600));
  const message = `Unfinished: ${oneLine(task.title, 60)}\n\n${why}`;
  const isKept = await tree.rollBack(placeOf(kit, lead), ref, message);
  const total = totalSpend(await readRunSpend(kit, lead.id));
  await changeRun(running, (step) => closeRolledBack(step, total, isKept ? ref : undefined));
}

/** What git ignores is not rolled back, and a service may go down. No later task is blamed for it. */
export async function recheck(running: Running, lead: RunLead): Promise<void> {
  const { kit } = running;
  const ref = `${runRules.refPrefix}${lead.id}/edits-${kit.now().getTime()}`;
  if (await tree.rollBack(placeOf(kit, lead), ref, 'Uncommitted edits in the worktree')) {
    kit.warn(
      `The worktree had uncommitted edits of no task's. They are kept as ${ref}, and undone.`,
    );
  }
  kit.progress('Checking the last good commit');
  const outcome = await checkTree(running, lead);
  await tree.resetTree(placeOf(running.kit, lead));
  await changeRun(running, (step) => {
    if (!outcome || outcome.result === 'passed') step.lead.run.recheck = undefined;
    else if (step.lead.state === 'leading') {
      const what = `The check \`${oneLine(outcome.command, 200)}\` ${outcome.summary} on the last good commit too, so the cause is in no task's code.`;
      const remedy = `Put that right in ${lead.run.folder}, commit any edit, then: advisor run --resume --retry`;
      hold(step, { cause: 'same_failure', reason: `${what} ${remedy}` });
    }
  });
}
