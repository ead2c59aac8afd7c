// Subagents run on the host's bill, so their cost is read from what the host wrote down.
import { priced, totalTokens, type Usage } from '@advisor-kit/core';
import { hierarchyRules } from '@advisor-kit/core/hierarchy';
import type { HookPayload } from '../../agents/hook-conditions.js';
import type { Kit } from '../../platform/kit.js';
import { loadSettings } from '../../platform/settings/load.js';
import { type Plan, plans, subtaskIn } from './ledger.js';

type Run = NonNullable<Plan['runs']>[string];

export interface PlanCost {
  /** One for each role and model. `dollars` is null unless every run had a price. */
  measured: (Run & { runs: number })[];
  /** Attempts and consults that are still running, or whose end no hook saw. */
  unmeasuredRuns: number;
}

/** `usage` is all that the subagent has used, so one that ends twice counts once. */
export async function recordRun(kit: Kit, payload: HookPayload, usage: Usage | undefined) {
  const place = await subtaskIn(String(payload.agent_transcript_path));
  if (!place || !usage || totalTokens(usage) === 0) return;
  const model = kit.worker.model ?? 'an unknown model';
  const run: Run = {
    role: String(payload.agent_type).endsWith(hierarchyRules.advisor.agent)
      ? 'advisor'
      : 'executor',
    model,
    tokens: totalTokens(usage),
    dollars: priced(usage, (await loadSettings(kit)).prices[model]).costUsd,
  };
  await plans.update(
    kit,
    place.key,
    (plan) => plan && { ...plan, runs: { ...plan.runs, [String(payload.agent_id)]: run } },
  );
}

export function costOf({ tasks, runs = {} }: Plan): PlanCost {
  const groups = new Map<string, PlanCost['measured'][number]>();
  for (const run of Object.values(runs)) {
    const key = `${run.role} ${run.model}`;
    const sum = groups.get(key) ?? { runs: 0, tokens: 0, dollars: 0 };
    const dollars = sum.dollars === null || run.dollars === null ? null : sum.dollars + run.dollars;
    groups.set(key, { ...run, runs: sum.runs + 1, tokens: sum.tokens + run.tokens, dollars });
  }
  const started = tasks.reduce((sum, { attempt, consults }) => sum + attempt + consults, 0);
  return {
    measured: [...groups].sort(([a], [b]) => a.localeCompare(b)).map(([, group]) => group),
    unmeasuredRuns: Math.max(0, started - Object.keys(runs).length),
  };
}
