// The ledgers of what each day and each run has spent, and the caps on them.
import { existsSync } from 'node:fs';
import { type Caps, formatMeasure, reachedCap } from '@advisor-kit/core/budget';
import { messageOf, stoppedByRule } from '@advisor-kit/core/errors';
import type { Settings } from '@advisor-kit/core/settings';
import { formatLocalTime } from '@advisor-kit/core/text';
import { addSpend, noSpend, type Spend, totalTokens, type Usage } from '@advisor-kit/core/usage';
import * as z from 'zod';
import { defineDocuments, pruneState } from '../system/documents.js';
import type { Kit } from '../system/kit.js';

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
const ledger = z.object({
  lines: z.array(line),
  cacheMisses: z.number(),
  /** The day's calls that count against `budget.fallback.calls`. */
  automaticFallbacks: z.number().optional(),
});

export type SpendLine = z.infer<typeof line>;
export type Ledger = z.infer<typeof ledger>;

const dayLedgers = defineDocuments({ name: 'spend-days', version: 1, schema: ledger });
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

export interface CallAccount {
  mode: string;
  model: string;
  fallback: boolean;
  /** Nobody asked for it, as with the review of each turn. */
  automatic?: boolean;
  /** Without a run, only the day's caps apply. */
  run?: string;
  /** Replaces `budget.run.*`, for a run that the user gave its own limits. */
  runCaps?: Partial<Caps>;
}

export const capsOf = (settings: Settings, scope: 'day' | 'run'): Caps => ({
  calls: settings[`budget.${scope}.calls`],
  tokens: settings[`budget.${scope}.tokens`],
  dollars: settings[`budget.${scope}.dollars`],
});

const budgetNames = {
  day: "Today's budget",
  run: "This run's budget",
  fallback: "Today's budget for automatic reviews by a fallback advisor",
};

function requireRoom(scope: keyof typeof budgetNames, spend: Spend, caps: Partial<Caps>): void {
  const measure = reachedCap(spend, caps);
  if (!measure) return;
  const wait = scope === 'run' ? 'To go on, raise' : 'Wait until midnight, or raise';
  throw stoppedByRule(
    `budget_${scope}`,
    `${budgetNames[scope]} of ${formatMeasure(measure, caps[measure] ?? 0)} is used up.`,
    `${wait} it in your own terminal: advisor config set budget.${scope}.${measure} N`,
  );
}

/** Warns when several calls in a row, each large enough to be cached, read nothing from the cache. */
function withCacheUse(kit: Kit, ledger: Ledger, usage: Usage): Ledger {
  if (usage.inputTokens < 4000) return ledger;
  const cacheMisses = usage.cachedInputTokens > 0 ? 0 : ledger.cacheMisses + 1;
  if (cacheMisses === 5) {
    kit.warn(
      `The advisor's last ${cacheMisses} calls read nothing from the prompt cache, so each paid full price. Check that your provider caches prompts.`,
    );
  }
  return { ...ledger, cacheMisses };
}

/**
 * Counts one call before it is made, or throws `budget_day`, `budget_run` or `budget_fallback`. The
 * function that it returns adds what the call used. Until then the call has an unknown price.
 */
export async function reserveCall(
  kit: Kit,
  settings: Settings,
  { run, runCaps, mode, model, fallback, automatic }: CallAccount,
): Promise<(usage: Usage) => Promise<void>> {
  const day = dayOf(kit.now());
  const add = (ledger: Ledger, spend: Spend) => withSpend(ledger, { mode, model, fallback, spend });
  const oneCall = { ...noSpend, calls: 1, unpricedCalls: 1 };
  // A consult by the worker of `advisor run` has caps of its own, and counts toward the run's too.
  const outer = kit.env.ADVISOR_KIT_RUN;
  const addToOuter = async (spend: Spend) => {
    if (outer && outer !== run)
      await runLedgers.update(kit, outer, (it = emptyLedger) => add(it, spend));
  };

  if (!existsSync(dayLedgers.path(kit, day))) {
    await pruneState(kit).catch((error) =>
      kit.warn(`Old state could not be deleted: ${messageOf(error)}`),
    );
  }
  await dayLedgers.update(kit, day, async (today = emptyLedger) => {
    requireRoom('day', totalSpend(today.lines), capsOf(settings, 'day'));
    const isCapped = fallback && automatic;
    const calls = today.automaticFallbacks ?? 0;
    if (isCapped) {
      requireRoom('fallback', { ...noSpend, calls }, { calls: settings['budget.fallback.calls'] });
    }
    if (run) {
      await runLedgers.update(kit, run, (ledger = emptyLedger) => {
        const base = capsOf(settings, 'run');
        requireRoom('run', totalSpend(ledger.lines), {
          calls: runCaps?.calls ?? base.calls,
          tokens: runCaps?.tokens ?? base.tokens,
          dollars: runCaps?.dollars ?? base.dollars,
        });
        return add(ledger, oneCall);
      });
    }
    return { ...add(today, oneCall), ...(isCapped && { automaticFallbacks: calls + 1 }) };
  });
  await addToOuter(oneCall);

  return async (usage) => {
    const used = {
      calls: 0,
      tokens: totalTokens(usage),
      dollars: usage.costUsd ?? 0,
      unpricedCalls: usage.costUsd === null ? 0 : -1,
    };
    await dayLedgers.update(kit, day, (today = emptyLedger) => add(today, used));
    await addToOuter(used);
    if (!run) return;
    await runLedgers.update(kit, run, (ledger = emptyLedger) =>
      withCacheUse(kit, add(ledger, used), usage),
    );
  };
}
