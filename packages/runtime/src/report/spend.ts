import {
  dayOf,
  emptyLedger,
  readDaySpend,
  readRunSpend,
  type SpendLine,
  totalSpend,
  withSpend,
} from '../advisor/budget/ledger.js';
import type { LeadView } from '../conversation/lead/index.js';
import type { JournalEntry } from '../platform/journal.js';
import type { Kit } from '../platform/kit.js';
import type { Report } from './report.js';

function summed(lines: SpendLine[], covers: string): Report['spend'] {
  const merged = lines.reduce(withSpend, emptyLedger).lines;
  merged.sort((a, b) => a.mode.localeCompare(b.mode) || a.model.localeCompare(b.model));
  return { lines: merged, total: totalSpend(merged), covers };
}

function callOf({ mode, event, data = {} }: JournalEntry): SpendLine[] {
  // A call that a cap or a known outage kept from being made took no time.
  if (event !== 'call' && !(event === 'call_failed' && data.durationMs)) return [];
  const amount = (name: string) => Number(data[name]) || 0;
  const spend = {
    calls: 1,
    tokens: amount('inputTokens') + amount('outputTokens'),
    dollars: amount('costUsd'),
    unpricedCalls: typeof data.costUsd === 'number' ? 0 : 1,
  };
  return [{ mode, model: String(data.model), fallback: data.fallback === true, spend }];
}

/** The lead's ledger also counts calls that a crash cut short. Other modes' ledgers outlast the run. */
export const spendOfLead = async (kit: Kit, { id, run }: LeadView, entries: JournalEntry[]) =>
  summed(
    [...(await readRunSpend(kit, id)), ...entries.filter((it) => it.run !== id).flatMap(callOf)],
    run
      ? "Covers this run's worker and advisor. What a subscription pays for adds no dollars."
      : 'Covers this lead, and other advisor calls in its project meanwhile.',
  );

export async function spendOfDays(kit: Kit, from: Date, to: Date): Promise<Report['spend']> {
  const lines: SpendLine[] = [];
  for (const day = new Date(from); dayOf(day) <= dayOf(to); day.setDate(day.getDate() + 1)) {
    lines.push(...(await readDaySpend(kit, day)));
  }
  return summed(lines, `Covers all projects, from the start of ${dayOf(from)}.`);
}
