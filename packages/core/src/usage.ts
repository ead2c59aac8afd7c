import { formatDollars, plural } from './text.js';

/** What one call used. */
export interface Usage {
  /** All input, whether or not it came from the provider's cache. */
  inputTokens: number;
  /** The part of `inputTokens` that was read from the cache. */
  cachedInputTokens: number;
  outputTokens: number;
  /** Null when the price is unknown, which is never the same as free. */
  costUsd: number | null;
}

/** Dollars per million tokens. */
export interface Price {
  input: number;
  cachedInput?: number;
  output: number;
}

/** A running total. `dollars` covers all calls but the `unpricedCalls`. */
export interface Spend {
  calls: number;
  tokens: number;
  dollars: number;
  unpricedCalls: number;
}

export const unknownUsage: Usage = {
  inputTokens: 0,
  cachedInputTokens: 0,
  outputTokens: 0,
  costUsd: null,
};
export const noUsage: Usage = { ...unknownUsage, costUsd: 0 };
export const noSpend: Spend = { calls: 0, tokens: 0, dollars: 0, unpricedCalls: 0 };

export const totalTokens = (usage: Usage): number => usage.inputTokens + usage.outputTokens;

export const addUsage = (a: Usage, b: Usage): Usage => ({
  inputTokens: a.inputTokens + b.inputTokens,
  cachedInputTokens: a.cachedInputTokens + b.cachedInputTokens,
  outputTokens: a.outputTokens + b.outputTokens,
  costUsd: a.costUsd === null || b.costUsd === null ? null : a.costUsd + b.costUsd,
});

export const addSpend = (a: Spend, b: Spend): Spend => ({
  calls: a.calls + b.calls,
  tokens: a.tokens + b.tokens,
  dollars: a.dollars + b.dollars,
  unpricedCalls: a.unpricedCalls + b.unpricedCalls,
});

/** Fills in an unknown cost from the user's price. Without a token count it stays unknown. */
export function priced(usage: Usage, price: Price | undefined): Usage {
  if (usage.costUsd !== null || !price || totalTokens(usage) === 0) return usage;
  const perMillion =
    (usage.inputTokens - usage.cachedInputTokens) * price.input +
    usage.cachedInputTokens * (price.cachedInput ?? price.input) +
    usage.outputTokens * price.output;
  return { ...usage, costUsd: perMillion / 1_000_000 };
}

export const formatCost = (costUsd: number | null): string =>
  costUsd === null ? 'cost unknown' : formatDollars(costUsd);

export function formatSpendCost({ calls, dollars, unpricedCalls }: Spend): string {
  if (unpricedCalls === 0) return formatDollars(dollars);
  if (unpricedCalls >= calls || dollars === 0) return 'cost unknown';
  return `${formatDollars(dollars)} + ${plural(unpricedCalls, 'call')} of unknown cost`;
}

export function formatSpend(spend: Spend): string {
  const uncounted = spend.tokens === 0 && spend.unpricedCalls > 0;
  const tokens = uncounted ? 'tokens unknown' : plural(spend.tokens, 'token');
  return `${plural(spend.calls, 'call')}, ${tokens}, ${formatSpendCost(spend)}`;
}
