// What `advisor status` reads. It imports files rather than topics, because a topic's index would
// bring the backends, the config parser and redaction into the command's small bundle.
import { addSpend, noSpend, type Spend } from '@advisor-kit/core';
import { readDaySpend } from '../advisor/budget/ledger.js';
import { listLeads } from '../conversation/lead/view.js';
import { guardStatus } from '../modes/guard/holds.js';
import { reviewStatus } from '../modes/review/status.js';
import { openPrompts } from '../modes/watch/waiting.js';
import type { Kit } from '../platform/kit.js';

export { describeGuardStatus } from '../modes/guard/holds.js';
export { describeReviewStatus } from '../modes/review/status.js';

export async function readStatus(kit: Kit) {
  const today: Record<string, Spend> = {};
  for (const { mode, spend } of await readDaySpend(kit)) {
    today[mode] = addSpend(today[mode] ?? noSpend, spend);
  }
  const waiting = await openPrompts(kit);
  return {
    leads: await listLeads(kit),
    review: await reviewStatus(kit),
    guard: await guardStatus(kit),
    ...(waiting.length > 0 && { waiting }),
    today,
  };
}
