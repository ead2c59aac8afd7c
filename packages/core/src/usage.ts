import { formatDollars, plural } from './text.js';

/** What one call used. */
export interface Usage {
  /** All input, whether or not it came from the provider's cache. */
  inputTokens: number;
  /** The part of `inputTokens` that was read from the cache. */
  cachedInputTokens: number;
  outputTokens: number;
  /** What is billed. Null when the price is unknown, which is never the same as free. */
  costUsd: number | null;
  /** Present when a subscription pays: what the call would have cost otherwise, if that is known. */
  listPriceUsd?: number | null;
  /** The server gave no count, so the tokens are worked out from the length of the text. */
  estimated?: true;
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

const addDollars = (a: number | null, b: number | null) =>
  a === null || b === null ? null : a + b;

export function addUsage(a: Usage, b: Usage): Usage {
  const [listA = 0, listB = 0] = [a.listPriceUsd, b.listPriceUsd];
  const isCovered = a.listPriceUsd !== undefined || b.listPriceUsd !== undefined;
  return {
    inputTokens: a.inputTokens + b.inputTokens,
    cachedInputTokens: a.cachedInputTokens + b.cachedInputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    costUsd: addDollars(a.costUsd, b.costUsd),
    ...((a.estimated || b.estimated) && { estimated: true }),
    ...(isCovered && { listPriceUsd: addDollars(listA, listB) }),
  };
}

/** The same call when a subscription pays for it, so that nothing is billed. */
export const onSubscription = (usage: Usage): Usage => ({
  ...usage,
  costUsd: 0,
  listPriceUsd: usage.costUsd,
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

export function formatUsageCost({ costUsd, listPriceUsd }: Usage): string {
  if (listPriceUsd === undefined || costUsd !== 0) return formatCost(costUsd);
  return `on your subscription${listPriceUsd ? ` (list price ${formatDollars(listPriceUsd)})` : ''}`;
}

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
