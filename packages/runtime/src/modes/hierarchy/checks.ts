// Executors share one tree, so the user's checks mean something only while none is at work.
import { keepEnds, oneLine } from '@advisor-kit/core';
import { hierarchyRules } from '@advisor-kit/core/hierarchy';
import type { Kit } from '../../platform/kit.js';
import { loadSettings } from '../../platform/settings/load.js';
import { runChecks } from '../lead/checks.js';
import { takeBase } from './changed-files.js';
import { type Plan, planKey, plans } from './ledger.js';

export const dueChecks = async (kit: Kit): Promise<Plan['checks']> =>
  (await loadSettings(kit)).checks.length > 0 ? { result: 'due' } : undefined;

async function outcomeOf(kit: Kit, { id }: Plan): Promise<Plan['checks']> {
  const settings = await loadSettings(kit);
  const lead = { id, checks: settings.checks };
  if (lead.checks.length === 0) return undefined;
  const outcome = await runChecks({ kit, settings, lead, task: undefined, mode: 'hierarchy' });
  if (outcome.result === 'passed') return { result: 'passed' };
  return {
    result: 'failed',
    failure: `\`${oneLine(outcome.command, 200)}\` ${outcome.summary}`,
    output: keepEnds(outcome.output, hierarchyRules.limits.note),
  };
}

/** Runs outside the plan's lock, since checks can take minutes. */
export async function checkPlan(kit: Kit, plan: Plan): Promise<Plan> {
  const checks = await outcomeOf(kit, plan);
  // What the checks wrote is no executor's doing.
  const seen = (await takeBase(kit))?.commit;
  const key = planKey(plan.project, plan.id);
  return plans.update(kit, key, (stored = plan) => ({ ...stored, checks, seen }));
}
