import { record } from '../../platform/journal.js';
import type { Kit } from '../../platform/kit.js';
import type { Plan } from './ledger.js';

export const recordPlanEvent = (
  kit: Kit,
  plan: Pick<Plan, 'id'>,
  event: string,
  text: string,
  data?: Record<string, unknown>,
) => record(kit, { mode: 'hierarchy', event, run: plan.id, text, data });

export async function recordDispatch(kit: Kit, plan: Plan, started: string[]): Promise<void> {
  const sent = plan.tasks
    .filter(({ id }) => started.includes(id))
    .map(({ id, tier }) => `${id} to ${plan.tiers[tier]} (${tier})`);
  if (sent.length > 0) await recordPlanEvent(kit, plan, 'dispatched', sent.join(', '));
}
