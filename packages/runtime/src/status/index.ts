// What `advisor status` reads. It imports files rather than topics, because a topic's index would
// bring the backends, the config parser and redaction into the command's small bundle.
import { addSpend, noSpend, type Spend } from '@advisor-kit/core';
import { readDaySpend } from '../budget/ledger.js';
import type { Kit } from '../kit.js';
import { listLeads } from '../lead/view.js';
import { reviewStatus } from '../review/status.js';

export { describeReviewStatus } from '../review/status.js';

export async function readStatus(kit: Kit) {
  const today: Record<string, Spend> = {};
  for (const { mode, spend } of await readDaySpend(kit)) {
    today[mode] = addSpend(today[mode] ?? noSpend, spend);
  }
  return { leads: await listLeads(kit), review: await reviewStatus(kit), today };
}
