import { plural } from '@advisor-kit/core';
import { hierarchyRules } from '@advisor-kit/core/hierarchy';
import * as z from 'zod';
import type { Kit } from '../../platform/kit.js';
import { defineDocuments } from '../../platform/store/document.js';
import { recordPlanEvent } from './events.js';
import { findSubtask, plans, readSubtaskName } from './ledger.js';

export interface ConsultRequest {
  session: string;
  /** The host's id of the executor. The master has none. */
  executor?: string;
  /** What the executor wrote, which has to name its subtask. */
  text: string;
}

/** For each conversation: the counts by executor, and by subtask where no ledger has it. */
const counts = defineDocuments({
  name: 'plan-consults',
  version: 1,
  schema: z.record(z.string(), z.number()),
});

const limit = hierarchyRules.executor.consults;
const usedUp = `This subtask has had its ${plural(limit, 'consult')}. Go on alone, or end with BLOCKED and the reason.`;

/** Undefined when no ledger has the subtask. */
async function takeFromLedger(kit: Kit, subtask: string): Promise<boolean | undefined> {
  const place = readSubtaskName(subtask);
  if (!place) return undefined;
  let granted: boolean | undefined;
  const plan = await plans.update(kit, place.key, (stored) => {
    const task = stored?.tasks[place.index];
    granted = task && task.consults < limit;
    if (!stored || !task || !granted) return stored;
    return {
      ...stored,
      tasks: stored.tasks.with(place.index, { ...task, consults: task.consults + 1 }),
    };
  });
  const task = plan?.tasks[place.index];
  if (plan && task) {
    const text = granted ? `consult ${task.consults} of ${limit}` : `no consults left`;
    const event = granted ? 'consulted' : 'consult_refused';
    await recordPlanEvent({ ...kit, cwd: plan.project }, plan, event, `${task.id}: ${text}`, {
      task: task.id,
    });
  }
  return granted;
}

/**
 * Counts one consult before it is made, and returns the reason when it may not be. A new executor
 * inherits its subtask's count, and a new subtask name earns an executor nothing.
 */
export async function refuseConsult(
  kit: Kit,
  request: ConsultRequest,
): Promise<string | undefined> {
  const subtask = findSubtask(request.text);
  if (!subtask)
    return 'Name your subtask, as the executor skill shows. The name starts with "ah_".';
  const executor = request.executor && `executor:${request.executor}`;
  let granted = false;

  await counts.update(kit, request.session, async (used = {}) => {
    const hasRoom = (key: string) => (used[key] ?? 0) < limit;
    const plusOne = (key: string) => ({ [key]: (used[key] ?? 0) + 1 });
    if (executor && !hasRoom(executor)) return used;
    granted = (await takeFromLedger(kit, subtask)) ?? hasRoom(subtask);
    return granted ? { ...used, ...plusOne(subtask), ...(executor && plusOne(executor)) } : used;
  });
  return granted ? undefined : usedUp;
}
