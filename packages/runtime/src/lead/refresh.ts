import { isAdvisorError, noSpend } from '@advisor-kit/core';
import type { Settings } from '@advisor-kit/core/settings';
import { readRunSpend, totalSpend } from '../advisor/budget.js';
import type { Kit } from '../system/kit.js';
import { readTaskList } from '../tasks/task-list.js';
import { wake } from './controls.js';
import { riskFinder } from './risks.js';
import type { Lead } from './state.js';
import { hold, type LeadStep, limitsOf, reachedLimit } from './step.js';
import { syncTasks } from './tasks.js';

/** Rereads the task file, and returns the edit that takes it in: false when it cannot be read. */
export async function rereadTasks({ taskFile }: Lead): Promise<(step: LeadStep) => boolean> {
  if (!taskFile) return () => true;
  try {
    const entries = await readTaskList(taskFile);
    return (step) => {
      syncTasks(step, entries);
      return true;
    };
  } catch (error) {
    if (!isAdvisorError(error)) throw error;
    const why = { cause: 'task_file' as const, reason: `${error.message} ${error.remedy}` };
    return (step) => {
      if (step.lead.state === 'leading') hold(step, why);
      return false;
    };
  }
}

/** The edit that needs no model: the task file, holds whose time has come, and the limits. */
export async function prepareRefresh(kit: Kit, settings: Settings, known: Lead) {
  const takeTasks = await rereadTasks(known);
  const spend = totalSpend(await readRunSpend(kit, known.id));
  return (step: LeadStep): void => {
    const { lead, stored, now } = step;
    if (lead.id !== known.id) return;
    lead.caps = limitsOf(lead, settings);
    if (takeTasks(step)) wake(step, riskFinder(settings));
    const needsCall = lead.open !== undefined && !lead.open.verdict;
    if (lead.state !== 'leading' || (!needsCall && stored.message?.state !== 'pending')) return;
    // A message that is paid for already is not held back for its cost. A run pays for the turn too.
    // A run's last turn is still judged, or its work would get no commit.
    const counted = lead.run && needsCall ? { ...lead, turns: 0 } : lead;
    const reason = reachedLimit(counted, needsCall || lead.run ? spend : noSpend, now);
    if (reason) hold(step, { cause: 'limit', reason });
  };
}
