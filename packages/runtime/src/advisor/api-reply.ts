// Reads a reply that came whole or as a stream: servers send either, whatever they are asked for.
import { type Usage, unknownUsage } from '@advisor-kit/core';
import { createParser } from 'eventsource-parser';
import * as z from 'zod';
import { parseAs } from '../agents/host-files.js';
import { type Cause, causeIn, retryTimeIn } from './failures.js';

const count = z.number().nonnegative().catch(0);
const words = z.string().nullish().catch(undefined);

const usage = z
  .object({
    prompt_tokens: count,
    completion_tokens: count,
    total_tokens: count,
    prompt_tokens_details: z.object({ cached_tokens: count }).catch({ cached_tokens: 0 }),
    cost: z.number().nonnegative().nullable().catch(null),
    is_byok: z.boolean().catch(true),
    cost_details: z
      .object({ upstream_inference_cost: count })
      .catch({ upstream_inference_cost: 0 }),
  })
  .transform((used): Usage => {
    const cached = used.prompt_tokens_details.cached_tokens;
    // With the user's own key at OpenRouter, `cost` is only its fee.
    const upstream = used.is_byok ? used.cost_details.upstream_inference_cost : 0;
    const inputTokens = used.prompt_tokens + (cached > used.prompt_tokens ? cached : 0);
    return {
      inputTokens,
      cachedInputTokens: cached,
      // Some servers count the thinking only in the total.
      outputTokens: Math.max(used.completion_tokens, used.total_tokens - inputTokens),
      costUsd: used.cost === null ? null : used.cost + upstream,
    };
  });

const toolCall = z.looseObject({
  index: z.number().optional(),
  id: words,
  function: z.object({ name: words, arguments: z.unknown().optional() }).optional(),
});

const thought = z.looseObject({ type: words, index: z.number().optional() });

const message = z.object({
  reasoning_content: words,
  reasoning_details: z.array(thought).nullish().catch(undefined),
  content: z.union([z.string(), z.array(z.object({ text: words }))]).nullish(),
  refusal: words,
  tool_calls: z.array(toolCall).nullish(),
});

/** A whole completion, or one chunk of a stream. */
const piece = z.object({
  model: words,
  choices: z
    .array(z.object({ message: message.nullish(), delta: message.nullish(), finish_reason: words }))
    .nullish(),
  usage: usage.optional().catch(undefined),
});
type Piece = z.infer<typeof piece>;

const refusal = z.object({
  error: z.union([
    z.string().transform((message) => ({ message })),
    z.looseObject({ message: z.string() }),
  ]),
});

interface HttpReply {
  status: number;
  headers: { get(name: string): string | null };
  body: string;
}

export interface ToolCall {
  id: string;
  type: 'function';
  function: { name: string; arguments: string };
}

/** A thinking model wants this back with the results of its tool calls. */
export type Reasoning = Pick<z.infer<typeof message>, 'reasoning_content' | 'reasoning_details'>;

export type Completion = { usage: Usage } & (
  | { cause: Cause }
  | { text: string; calls: ToolCall[]; reasoning: Reasoning; model?: string }
);

const wholeEndings =
  /^(stop|stop_sequence|end_turn|eos|eos_token|complete|tool_calls|tool_use|function_call)$/i;

const metadata = z.object({ raw: z.unknown().optional(), reasons: z.array(z.string()).catch([]) });

const errorIn = (body: string): Record<string, unknown> | undefined =>
  (parseAs(refusal, body) ?? parseAs(z.array(refusal), body)?.[0])?.error;

/** OpenRouter says only "Provider returned error", and keeps the provider's own words apart. */
function upstreamWords(error: Record<string, unknown> | undefined): string[] {
  const { raw, reasons = [] } = metadata.safeParse(error?.metadata).data ?? {};
  const text = typeof raw === 'string' ? raw : raw && JSON.stringify(raw);
  return [...(text ? [String(errorIn(String(text))?.message ?? text)] : []), ...reasons];
}

function causeOf({ status, headers, body }: HttpReply, now: Date): Cause | undefined {
  if (status >= 300 && status < 400) {
    return {
      code: 'rejected',
      detail: `it redirects to ${headers.get('location')}, and redirects are not followed`,
    };
  }
  const error = errorIn(body);
  if (status < 300 && !error) return undefined;
  // A gateway that has already sent 200 puts the real status in the error.
  const real = status < 300 && typeof error?.code === 'number' ? error.code : status;
  const detail = [`status ${real}: ${error?.message ?? body}`, ...upstreamWords(error)].join(': ');
  const cause = causeIn(`${error?.type} ${error?.code} ${detail}`, now, 'rejected');
  const named = typeof error?.resets_at === 'number' ? new Date(error.resets_at * 1000) : undefined;
  const waitMs = Number(headers.get('retry-after-ms'));
  const wait = waitMs > 0 ? String(waitMs / 1000) : headers.get('retry-after');
  return {
    ...cause,
    detail,
    resetsAt: named ?? retryTimeIn(wait ?? undefined, now) ?? cause.resetsAt,
  };
}

/** In a stream each call comes in parts. Other keys are kept, because Gemini wants its own back. */
function joinCalls(parts: z.infer<typeof toolCall>[]): ToolCall[] {
  const calls: ToolCall[] = [];
  const atIndex = new Map<number | undefined, ToolCall>();
  for (const { index, id, function: part, ...rest } of parts) {
    let call = atIndex.get(index);
    if (!call || (id ? id !== call.id : part?.name && call.function.name)) {
      call = {
        ...rest,
        id: id || `call_${calls.length}`,
        type: 'function',
        function: { name: '', arguments: '' },
      };
      atIndex.set(index, call);
      calls.push(call);
    }
    const given = part?.arguments ?? '';
    call.function.name ||= part?.name ?? '';
    call.function.arguments += typeof given === 'string' ? given : JSON.stringify(given);
  }
  return calls;
}

/** In a stream, the text of one block comes in parts, and its signature last. */
function joinReasoning(parts: Reasoning[]): Reasoning {
  const texts = parts.flatMap((part) => part.reasoning_content ?? []);
  const blocks: z.infer<typeof thought>[] = [];
  for (const block of parts.flatMap((part) => part.reasoning_details ?? [])) {
    const last = blocks.at(-1);
    const key = /^reasoning\.(text|summary)$/.exec(block.type ?? '')?.[1];
    if (key && last && last.type === block.type && last.index === block.index && !last.signature) {
      Object.assign(last, block, { [key]: `${last[key] ?? ''}${block[key] ?? ''}` });
    } else {
      blocks.push(block);
    }
  }
  return {
    ...(texts.length > 0 && { reasoning_content: texts.join('') }),
    ...(blocks.length > 0 && { reasoning_details: blocks }),
  };
}

function joinPieces(pieces: Piece[], hasEnded: boolean): Completion {
  const usage = pieces.findLast((it) => it.usage)?.usage ?? unknownUsage;
  const choices = pieces.flatMap((it) => it.choices?.[0] ?? []);
  const parts = choices.flatMap((choice) => choice.delta ?? choice.message ?? []);
  const ending = choices.findLast((choice) => choice.finish_reason)?.finish_reason;
  const refused = parts.map((part) => part.refusal).join('');
  if (ending === 'error' || !(ending || hasEnded)) return { usage, cause: { code: 'dropped' } };
  if (refused) return { usage, cause: { code: 'empty_reply', detail: `it declined: ${refused}` } };
  if (ending && !wholeEndings.test(ending)) {
    return { usage, cause: { code: 'cut_reply', detail: `finish_reason: ${ending}` } };
  }
  const text = parts
    .flatMap(({ content }) => (Array.isArray(content) ? content.map((it) => it.text) : content))
    .join('');
  const calls = joinCalls(parts.flatMap((part) => part.tool_calls ?? []));
  const model = pieces.findLast((it) => it.model)?.model ?? undefined;
  return { usage, text, calls, reasoning: joinReasoning(parts), model };
}

export function readCompletion(reply: HttpReply, now: Date): Completion {
  const events: string[] = [];
  createParser({ onEvent: ({ data }) => events.push(data) }).feed(`${reply.body}\n\n`);
  // A server that fails half-way sends its error as an event.
  for (const body of [reply.body, ...events]) {
    const cause = causeOf({ ...reply, body }, now);
    if (cause) return { usage: unknownUsage, cause };
  }
  const whole = parseAs(piece, reply.body);
  if (whole?.choices) return joinPieces([whole], true);

  const chunks = events.filter((data) => data && !data.startsWith('[DONE]'));
  const pieces = chunks.flatMap((data) => parseAs(piece, data) ?? []);
  if (pieces.length === 0) {
    return { usage: unknownUsage, cause: { code: 'bad_reply', detail: reply.body.slice(0, 1000) } };
  }
  if (pieces.length < chunks.length) return { usage: unknownUsage, cause: { code: 'dropped' } };
  return joinPieces(
    pieces,
    events.some((data) => data.startsWith('[DONE]')),
  );
}
