// The parts of their stored state that a lead and a run have in common. A change here changes both formats.
import { backendIds } from '@advisor-kit/core/pairing';
import * as z from 'zod';

export const limitNames = ['turns', 'hours', 'tokens', 'dollars'] as const;

export const text = z.string();
export const maybeText = text.optional();
export const texts = z.array(text);
export const count = z.number();
export const maybeCount = count.optional();
export const maybeFlag = z.boolean().optional();
export const taskIds = z.array(count);
export const caller = z.enum(['user', 'agent']);
export const limitName = z.enum(limitNames);
export const check = z.object({ command: text, summary: text });

export const cause = <const Name extends string, Data extends z.ZodRawShape>(
  name: Name,
  data: Data,
) => z.object({ cause: z.literal(name), ...data });

export const risk = cause('risk', { risks: texts, quote: text });

export const statedSetback = cause('stated', {
  code: z.enum(['question', 'risk', 'checks', 'review', 'worker', 'commit', 'stalled']),
  text,
  /** The tasks that wait while this one is parked. */
  blocks: taskIds.optional(),
  risks: texts.optional(),
  mark: maybeText,
});

/** The waits that end by themselves, at `until`. */
export const timedWait = z.discriminatedUnion('cause', [
  cause('quota', { who: z.enum(['worker', 'advisor']), until: text }),
  cause('retry', { code: text, detail: text, until: text }),
  cause('day_cap', { code: text, detail: text, until: text }),
]);

/** The advisor that the flags asked for, and the one that was chosen. */
export const advisorFields = {
  choice: z.object({
    via: z.enum(backendIds).optional(),
    model: maybeText,
    effort: maybeText,
    baseUrl: maybeText,
  }),
  advisor: z.object({ via: text, model: text, fallback: z.boolean() }).optional(),
};
