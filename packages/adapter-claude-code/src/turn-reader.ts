import { addUsage, onSubscription, type Usage, unknownUsage } from '@advisor-kit/core';
import { type Cause, causeIn } from '@advisor-kit/runtime/advisor/failures';
import { type TurnReader, usageSince } from '@advisor-kit/runtime/advisor/host-backend';
import { parseAs } from '@advisor-kit/runtime/agents/host-files';
import * as z from 'zod';

const count = z.number().catch(0);
const text = z.string().optional().catch(undefined);

const usageByModel = z.record(
  z.string(),
  z.object({
    inputTokens: count,
    cacheReadInputTokens: count,
    cacheCreationInputTokens: count,
    outputTokens: count,
    costUSD: z.number().nullable().catch(null),
    costBasis: text,
  }),
);

/** The token counts of one message, in an event or in a transcript. */
export const messageUsage = z
  .object({
    input_tokens: count,
    cache_read_input_tokens: count,
    cache_creation_input_tokens: count,
    output_tokens: count,
  })
  .transform(
    (used): Usage => ({
      inputTokens:
        used.input_tokens + used.cache_read_input_tokens + used.cache_creation_input_tokens,
      cachedInputTokens: used.cache_read_input_tokens,
      outputTokens: used.output_tokens,
      costUsd: null,
    }),
  );

const assistantEvent = z.object({
  type: z.literal('assistant'),
  error: text,
  message: z.object({
    id: z.string(),
    model: text,
    content: z.array(z.object({ type: z.string(), text, name: text })),
    usage: messageUsage,
  }),
});

const resultEvent = z.object({
  type: z.literal('result'),
  is_error: z.boolean(),
  session_id: text,
  stop_reason: text,
  result: text,
  structured_output: z.unknown().optional(),
  errors: z.array(z.string()).catch([]),
  api_error: text,
  api_error_status: z.number().nullable().catch(null),
  modelUsage: usageByModel.catch({}),
  model_usage_since_last_result: usageByModel.optional().catch(undefined),
});

/** Sent only under a subscription. Past its allowance, "overage" is billed at list prices. */
const planLimit = z.object({
  status: text,
  resetsAt: z.number().optional(),
  rateLimitType: text,
  isUsingOverage: z.boolean().catch(false),
});
type PlanLimit = z.infer<typeof planLimit>;

const event = z.discriminatedUnion('type', [
  assistantEvent,
  resultEvent,
  z.object({
    type: z.literal('user'),
    isSynthetic: z.boolean().optional(),
    message: z.unknown().optional(),
  }),
  z.object({
    type: z.literal('rate_limit_event'),
    rate_limit_info: planLimit,
  }),
]);

/** With `--json-schema` the answer is a call to this tool, and a model that forgets is reminded. */
const answerTool = 'StructuredOutput';

const sum = ([first, ...rest]: Usage[]) => (first ? rest.reduce(addUsage, first) : unknownUsage);

/** This table counts each model once, nested calls included, where `usage` would miss them. */
const usageOfModels = (models: z.infer<typeof usageByModel>): Usage =>
  sum(
    Object.values(models).map((used) => ({
      inputTokens: used.inputTokens + used.cacheReadInputTokens + used.cacheCreationInputTokens,
      cachedInputTokens: used.cacheReadInputTokens,
      outputTokens: used.outputTokens,
      // For a model that it does not know, Claude Code reports a guess.
      costUsd: used.costBasis === 'unknown' ? null : used.costUSD,
    })),
  );

function causeOf(
  result: z.infer<typeof resultEvent>,
  error = '',
  limit: PlanLimit | undefined,
  now: Date,
): Cause {
  const detail = result.result ?? result.errors.join(' ');
  const reached = limit?.status === 'rejected' ? limit : undefined;
  const report = `status ${result.api_error_status} ${result.api_error} ${error} ${reached?.rateLimitType} ${detail}`;
  const cause = causeIn(report, now, 'crashed');
  return {
    ...cause,
    detail,
    ...(reached?.resetsAt && { resetsAt: new Date(reached.resetsAt * 1000) }),
  };
}

const cutEndings = ['max_tokens', 'refusal', 'model_context_window_exceeded'];

export function readClaudeTurn(before: Usage | undefined, now: () => Date): TurnReader {
  // A message arrives as one event for each block, all with the same usage.
  const messages = new Map<string, Usage>();
  let toolCalls = 0;
  let answer = '';
  let continued = false;
  let beforeReminder = '';
  let error: string | undefined;
  let model: string | undefined;
  let limit: PlanLimit | undefined;
  let result: z.infer<typeof resultEvent> | undefined;

  function take(next: z.infer<typeof event>): void {
    if (next.type === 'result') {
      result = next;
    } else if (next.type === 'assistant') {
      const { id, content } = next.message;
      messages.set(id, next.message.usage);
      toolCalls += content.filter(
        ({ type, name }) => type.endsWith('tool_use') && name !== answerTool,
      ).length;
      answer += content.map((block) => block.text ?? '').join('');
      error = next.error;
      model = next.message.model;
    } else if (next.type === 'user') {
      // After a cut stream the host asks for the rest, and its result holds only that rest.
      const isReminder =
        next.isSynthetic && JSON.stringify(next.message ?? '').includes(answerTool);
      if (isReminder) beforeReminder = answer;
      continued = next.isSynthetic === true && !isReminder;
      if (!continued) answer = '';
    } else {
      limit = next.rate_limit_info;
    }
  }

  const billed = (usage: Usage) => (limit && !limit.isUsingOverage ? onSubscription(usage) : usage);

  return {
    read(line, stream) {
      const next = stream === 'stdout' ? parseAs(event, line) : undefined;
      if (next) take(next);
      return stream === 'stdout' && line.startsWith('{');
    },
    toolCalls: () => toolCalls,
    hasAnswered: () => result !== undefined,
    turn() {
      if (!result) return { usage: billed(sum([...messages.values()])) };
      const totals = usageOfModels(result.modelUsage);
      const own = result.model_usage_since_last_result;
      const usage = billed(own ? usageOfModels(own) : usageSince(totals, before));
      if (result.is_error) return { usage, cause: causeOf(result, error, limit, now()) };
      if (cutEndings.includes(result.stop_reason ?? '')) {
        return {
          usage,
          cause: { code: 'cut_reply', detail: `stop_reason: ${result.stop_reason}` },
        };
      }
      const text = result.structured_output
        ? JSON.stringify(result.structured_output)
        : beforeReminder || (continued ? answer : (result.result ?? ''));
      return { usage, totals, text, model, sessionId: result.session_id };
    },
  };
}
