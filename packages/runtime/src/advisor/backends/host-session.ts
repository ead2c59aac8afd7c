import type { Usage } from '@advisor-kit/core';
import * as z from 'zod';

/** A host's conversation, with the running totals that it last reported. */
export const hostSession = z.object({
  version: z.literal(1),
  // Given anything but a UUID, Codex silently starts a new conversation.
  id: z.guid(),
  totals: z.object({
    inputTokens: z.number(),
    cachedInputTokens: z.number(),
    outputTokens: z.number(),
    costUsd: z.number().nullable(),
  }),
});
export type HostSession = z.infer<typeof hostSession>;

/** What running totals have gained. Totals that fell were started again by the host. */
export function usageSince(totals: Usage, before: Usage | undefined): Usage {
  if (!before || totals.inputTokens < before.inputTokens) return totals;
  const gain = (now: number, then: number) => Math.max(0, now - then);
  return {
    inputTokens: gain(totals.inputTokens, before.inputTokens),
    cachedInputTokens: gain(totals.cachedInputTokens, before.cachedInputTokens),
    outputTokens: gain(totals.outputTokens, before.outputTokens),
    costUsd:
      totals.costUsd === null || before.costUsd === null
        ? null
        : gain(totals.costUsd, before.costUsd),
  };
}
