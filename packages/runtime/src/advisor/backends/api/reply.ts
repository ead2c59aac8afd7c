import { formatCount, type Usage, unknownUsage } from '@advisor-kit/core';
import { type Cause, recogniseFailure, retryTimeIn } from '@advisor-kit/core/failures';
import { launchRules } from '@advisor-kit/core/launch';
import * as z from 'zod';
import { parseAs } from '../host-files.js';
import type { HttpReply } from './post.js';

const count = z.number().nonnegative().catch(0);
const parts = z.array(z.object({ type: z.string(), text: z.string().optional() }));

const completion = z.object({
  choices: z.array(
    z.object({
      message: z.object({ content: z.union([z.string(), parts]).nullish() }),
      finish_reason: z.string().nullish(),
    }),
  ),
  usage: z
    .object({
      prompt_tokens: count,
      completion_tokens: count,
      prompt_tokens_details: z.object({ cached_tokens: count }).catch({ cached_tokens: 0 }),
      cost: z.number().nonnegative().nullable().catch(null),
    })
    .transform(
      (used): Usage => ({
        inputTokens: used.prompt_tokens,
        cachedInputTokens: Math.min(used.prompt_tokens_details.cached_tokens, used.prompt_tokens),
        outputTokens: used.completion_tokens,
        costUsd: used.cost,
      }),
    )
    .catch(unknownUsage),
});

const refusal = z.object({
  error: z.union([
    z.string().transform((message) => ({ message })),
    z.looseObject({ message: z.string(), resets_at: z.number().optional().catch(undefined) }),
  ]),
});

function causeOf({ status, headers, body = '' }: HttpReply, now: Date): Cause | undefined {
  if (status >= 300 && status < 400) {
    const detail = `it redirects to ${headers.location}, and redirects are not followed`;
    return { code: 'rejected', detail };
  }
  const error: { message: string; [key: string]: unknown } | undefined = parseAs(
    refusal,
    body,
  )?.error;
  if (status < 300 && !error) return undefined;
  // A gateway that has already sent 200 puts the real status in the error.
  const real = status < 300 && typeof error?.code === 'number' ? error.code : status;
  const detail = `status ${real}: ${error?.message ?? body}`;
  const named = typeof error?.resets_at === 'number' && new Date(error.resets_at * 1000);
  return {
    code: recogniseFailure(`${error?.type} ${error?.code} ${detail}`) ?? 'rejected',
    detail,
    resetsAt: named || retryTimeIn(headers['retry-after'], now),
  };
}

type Reading = { usage: Usage } & ({ cause: Cause } | { text: string; cutShort: boolean });

export function readReply(reply: HttpReply, now: Date): Reading {
  const usage = unknownUsage;
  if (reply.body === undefined) {
    const detail = `it is larger than ${formatCount(launchRules.limits.replyBytes)} bytes`;
    return { usage, cause: { code: 'bad_reply', detail } };
  }
  const cause = causeOf(reply, now);
  if (cause) return { usage, cause };
  const parsed = parseAs(completion, reply.body);
  if (!parsed) return { usage, cause: { code: 'bad_reply', detail: reply.body } };
  const [choice] = parsed.choices;
  if (choice?.finish_reason === 'error') return { usage: parsed.usage, cause: { code: 'dropped' } };
  const content = choice?.message.content ?? '';
  const text = typeof content === 'string' ? content : content.map((part) => part.text).join('');
  if (!text.trim()) return { usage: parsed.usage, cause: { code: 'empty_reply' } };
  return { usage: parsed.usage, text, cutShort: choice?.finish_reason === 'length' };
}
