import {
  addUsage,
  formatDuration,
  noUsage,
  oneLine,
  plural,
  totalTokens,
  type Usage,
  unknownUsage,
} from '@advisor-kit/core';
import { type Cause, cutPrompt, type OptionalPart } from '@advisor-kit/core/failures';
import { launchRules } from '@advisor-kit/core/launch';
import type {
  ChatCompletionCreateParams,
  ChatCompletionMessageParam as Message,
} from 'openai/resources/chat/completions';
import * as z from 'zod';
import type { Kit } from '../../../platform/kit.js';
import type { Backend, BackendRequest, FileTool } from '../backend.js';
import { parseAs } from '../host-files.js';
import { failedCall } from '../results.js';
import { type Endpoint, endpointFor, exchange } from './client.js';
import { readReply, type ToolCall } from './reply.js';

const apiSession = z.object({
  version: z.literal(1),
  messages: z.array(z.object({ role: z.enum(['user', 'assistant']), content: z.string() })),
});

/** Undefined for a conversation that cannot be continued. */
function historyOf({ session }: BackendRequest) {
  if (typeof session === 'string') return [];
  const messages = apiSession.safeParse(session).data?.messages;
  const size = messages?.reduce((total, { content }) => total + content.length, 0) ?? 0;
  return size > launchRules.limits.historyCharacters ? undefined : messages;
}

const toolsOf = ({ tools, fileTools = [], maxToolCalls }: BackendRequest) =>
  tools === 'read' && maxToolCalls > 0 ? fileTools : [];

function bodyOf(request: BackendRequest, messages: Message[]) {
  const { model, effort, schema, maxOutputTokens, without = [] } = request;
  const takes = (part: OptionalPart) => !without.includes(part);
  const limitName = (['max_tokens', 'max_completion_tokens'] as const).find(takes);
  const tools = toolsOf(request).map(({ run: _, ...tool }) => ({
    type: 'function',
    function: tool,
  }));
  return {
    model,
    ...(effort && { reasoning_effort: effort }),
    ...(limitName && { [limitName]: maxOutputTokens }),
    stream: takes('stream'),
    ...(takes('stream') && takes('stream_options') && { stream_options: { include_usage: true } }),
    ...(tools.length > 0 && { tools }),
    ...(schema && {
      response_format: {
        type: 'json_schema',
        json_schema: { name: 'reply', strict: true, schema },
      },
    }),
    // Last, and only ever appended to, so that the provider's prompt cache keeps matching.
    messages: [{ role: 'system', content: request.brief }, ...messages],
  } as ChatCompletionCreateParams;
}

async function runTool(kit: Kit, tools: readonly FileTool[], call: ToolCall): Promise<string> {
  const { name, arguments: input } = call.function;
  const tool = tools.find((it) => it.name === name);
  if (!tool) return `There is no such tool. You have: ${tools.map((it) => it.name).join(', ')}.`;
  kit.progress(`The advisor looks at the code: ${name} ${oneLine(input, 100)}`);
  return tool.run(kit, parseAs(z.unknown(), input));
}

type Outcome = { usage: Usage } & ({ cause: Cause } | { text: string; model?: string });

/** Asks, and asks again with the result of each tool call, until the model answers. */
async function converse(
  kit: Kit,
  endpoint: Endpoint,
  request: BackendRequest,
  opening: Message[],
): Promise<Outcome> {
  const messages = [...opening];
  const tools = toolsOf(request);
  let usage = noUsage;
  let callsLeft = request.maxToolCalls;
  for (;;) {
    const reply = await exchange(kit, endpoint, bodyOf(request, messages));
    const reading =
      'code' in reply ? { usage: unknownUsage, cause: reply } : await readReply(reply, kit.now());
    // What earlier requests have cost is kept when a later one fails without a count.
    const isUncounted =
      'cause' in reading && totalTokens(reading.usage) === 0 && totalTokens(usage) > 0;
    if (!isUncounted) usage = addUsage(usage, reading.usage);
    if ('cause' in reading) return { usage, cause: reading.cause };
    // Judged for each request, because a sum over several would hide it.
    const cut = cutPrompt(
      [request.brief, ...messages.map(({ content }) => content)].join(' '),
      reading.usage,
    );
    if (cut) return { usage, cause: cut };

    const { text, calls, model } = reading;
    if (calls.length === 0) return { usage, text, model };
    if (tools.length === 0)
      return { usage, cause: { code: 'empty_reply', detail: 'it called a tool, and has none' } };
    if (callsLeft <= 0) {
      return {
        usage,
        cause: { code: 'tool_limit', limit: plural(request.maxToolCalls, 'tool call') },
      };
    }
    messages.push({ role: 'assistant', content: text, tool_calls: calls });
    for (const call of calls) {
      const result = callsLeft-- > 0 ? await runTool(kit, tools, call) : 'Not run.';
      const content =
        callsLeft > 0 ? result : `${result}\n\nYou have no tool calls left. Answer now.`;
      messages.push({ role: 'tool', tool_call_id: call.id, content });
    }
  }
}

export const askApi: Backend = async (kit, request) => {
  const endpoint = endpointFor(kit.env, request.baseUrl);
  if ('code' in endpoint) return failedCall(kit, 'api', endpoint);
  const history = historyOf(request);
  if (!history) return failedCall(kit, 'api', { code: 'session_lost' });

  const messages = [...history, { role: 'user' as const, content: request.prompt }];
  const deadline = AbortSignal.timeout(Math.ceil(Math.min(request.timeoutMs, 2 ** 31 - 1)));
  const signal = AbortSignal.any([kit.signal, deadline]);
  const { usage, ...outcome } = await converse({ ...kit, signal }, endpoint, request, messages);
  const fail = (cause: Cause) => failedCall(kit, 'api', cause, usage);
  if ('cause' in outcome) {
    if (kit.signal.aborted) return fail({ code: 'cancelled' });
    if (deadline.aborted)
      return fail({ code: 'timeout', limit: formatDuration(request.timeoutMs) });
    // Some servers quote the key that they refuse.
    const detail = endpoint.secrets.reduce(
      (text, secret) => text.replaceAll(secret, '[key]'),
      outcome.cause.detail ?? '',
    );
    return fail({ ...outcome.cause, detail });
  }
  const { text, model } = outcome;
  if (!text.trim()) return fail({ code: 'empty_reply' });
  const session = { version: 1, messages: [...messages, { role: 'assistant', content: text }] };
  return {
    ok: true,
    text,
    usage,
    ...(model && model !== request.model && { model }),
    ...(request.session !== 'none' && { session }),
  };
};
