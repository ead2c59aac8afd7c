import { addSpend, formatLocalTime, noSpend, type Spend } from '@advisor-kit/core';
import * as z from 'zod';
import type { Kit } from '../../platform/kit.js';
import { defineDocuments } from '../../platform/store/document.js';

const line = z.object({
  mode: z.string(),
  model: z.string(),
  fallback: z.boolean(),
  spend: z.object({
    calls: z.number(),
    tokens: z.number(),
    dollars: z.number(),
    unpricedCalls: z.number(),
  }),
});
const ledger = z.object({ lines: z.array(line), cacheMisses: z.number() });

export type SpendLine = z.infer<typeof line>;
export type Ledger = z.infer<typeof ledger>;

export const dayLedgers = defineDocuments({ name: 'spend-days', version: 1, schema: ledger });
export const runLedgers = defineDocuments({ name: 'spend-runs', version: 1, schema: ledger });
/** In a run's ledger, the mode of the lines that are its worker's. */
export const workerMode = 'worker';
export const emptyLedger: Ledger = { lines: [], cacheMisses: 0 };

/** Days turn at the user's own midnight. */
export const dayOf = (time: Date): string => formatLocalTime(time).slice(0, 10);

export const totalSpend = (lines: readonly SpendLine[]): Spend =>
  lines.reduce((total, { spend }) => addSpend(total, spend), noSpend);

export function withSpend(current: Ledger, added: SpendLine): Ledger {
  const isSame = ({ mode, model, fallback }: SpendLine) =>
    mode === added.mode && model === added.model && fallback === added.fallback;
  const spend = addSpend(current.lines.find(isSame)?.spend ?? noSpend, added.spend);
  return { ...current, lines: [...current.lines.filter((it) => !isSame(it)), { ...added, spend }] };
}

export const readDaySpend = async (kit: Kit, day: Date = kit.now()): Promise<SpendLine[]> =>
  (await dayLedgers.read(kit, dayOf(day)))?.lines ?? [];

export const readRunSpend = async (kit: Kit, run: string): Promise<SpendLine[]> =>
  (await runLedgers.read(kit, run))?.lines ?? [];
