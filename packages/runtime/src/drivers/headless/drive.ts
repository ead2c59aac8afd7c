// The loop of a run: whatever the lead says is due, until it ends or needs the user.
import { formatLocalTime, noSpend } from '@advisor-kit/core';
import { hasWorkToClose, hold, isActive, needsRecheck, reachedLimit } from '@advisor-kit/core/lead';
import { type RunLead, runRules, taskOf } from '@advisor-kit/core/run';
import {
  advance,
  type Next,
  nudge,
  settleMessage,
  waitForChange,
} from '../../conversation/index.js';
import { closeWork, recheck } from './close.js';
import { byHeadless, changeRun, placeOf, type Running, readRun } from './context.js';
import { deliver } from './deliver.js';
import type { Equipped } from './equip.js';
import * as tree from './worktree.js';

/** False when only the user can move the run on, and is not expected back soon. */
async function wait(running: Running, next: Next & { kind: 'wait' }): Promise<boolean> {
  const { kit, conversation } = running;
  if (next.on === 'worker') {
    await nudge(kit, conversation);
    return true;
  }
  const lead = await readRun(running);
  const { until } = next;
  const limit = until && reachedLimit({ ...lead, turns: 0 }, noSpend, new Date(until));
  if (limit) {
    const reason = `${next.reason.replace(/ The lead (goes on|tries again).*/, '')} It could go on at ${formatLocalTime(until)}, which is past the run's hours. From then: advisor run --resume`;
    await changeRun(
      running,
      (step) => step.lead.hold?.until && hold(step, { cause: 'limit', reason }),
    );
    return true;
  }
  kit.progress(next.reason);
  if (next.on === 'time' || lead.state === 'paused') {
    await waitForChange(kit, conversation, next);
    return true;
  }
  if (lead.hold?.cause !== 'task_file') return false;
  const patience = AbortSignal.timeout(runRules.taskFileSeconds * 1000);
  await waitForChange(
    { ...kit, signal: AbortSignal.any([kit.signal, patience]) },
    conversation,
    next,
  );
  return !patience.aborted;
}

const hasGitWork = (lead: RunLead) =>
  hasWorkToClose(lead) || (lead.state === 'leading' && needsRecheck(lead));

export async function drive(running: Running, equipped: Equipped): Promise<void> {
  const { kit, conversation } = running;
  while (!kit.signal.aborted) {
    const lead = await readRun(running);
    tree.requireWorktree(placeOf(kit, lead));
    if (isActive(lead) && hasGitWork(lead)) {
      const task = taskOf(lead);
      await (task ? closeWork(running, lead, task) : recheck(running, lead));
      continue;
    }
    const next = await advance(kit, conversation, byHeadless);
    if (next.kind === 'idle' || next.kind === 'stand_down' || kit.signal.aborted) return;
    if (hasGitWork(await readRun(running))) continue;
    if (next.kind === 'deliver') await deliver(running, equipped, next.message);
    // A worker is started only after its message is settled, so this one reached none.
    else if (next.kind === 'verify')
      await settleMessage(kit, conversation, next.message.id, 'unsent');
    else if (!(await wait(running, next))) return;
  }
}
