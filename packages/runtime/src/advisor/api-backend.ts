// The `api` backend: any Chat Completions endpoint, with the kit's own file tools.
import { errorCodeOf, messageOf } from '@advisor-kit/core/errors';
import { keyVariableFor, missingKey } from '@advisor-kit/core/providers';
import { formatCount, formatDuration, plural } from '@advisor-kit/core/text';
import { addUsage, noUsage, totalTokens, type Usage, unknownUsage } from '@advisor-kit/core/usage';
import * as z from 'zod';
import { parseAs } from '../agents/host-files.js';
import type { Env, Kit } from '../system/kit.js';
import { type Completion, type Reasoning, readCompletion, type ToolCall } from './api-reply.js';
import { type Backend, type BackendRequest, failedCall } from './backend.js';
import { type Cause, cutPrompt, type OptionalPart, recogniseFailure } from './failures.js';
import { toolDefinitions } from './file-tools.js';
import { postText, tooLarge } from './http.js';

export const replyBytes = 32_000_000;
/** A longer conversation is replaced rather than sent again. */
export const historyCharacters = 2_000_000;

interface Message extends Reasoning {
  role: 'user' | 'assistant' | 'tool';
  content: string;
  tool_calls?: ToolCall[];
  tool_call_id?: string;
}

interface Endpoint {
  url: URL;
  headers: Record<string, string>;
  /** What must not be repeated from the server's errors. */
  secrets: string[];
}

const isHeaderValue = (value: string) => /^[\t -~]*$/.test(value);

/** The address and the headers, or why they cannot be used. */
export function endpointFor(env: Env, baseUrl = ''): Endpoint | Cause {
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    return { code: 'bad_settings', detail: 'it has no http or https address' };
  }
  const folders = url.pathname.split('/').filter(Boolean).join('/');
  url.pathname = folders.endsWith('chat/completions')
    ? folders
    : [folders, 'chat/completions'].filter(Boolean).join('/');

  const variable = keyVariableFor(env, baseUrl);
  const missing = missingKey(env, baseUrl);
  if (missing) return { code: 'bad_settings', ...missing };
  const key = variable && variable !== 'ADVISOR_API_HEADERS' ? env[variable]?.trim() : '';
  if (key && !isHeaderValue(key))
    return { code: 'auth', detail: `${variable} holds a character that no key can have` };
  const headers: Record<string, string> = key ? { authorization: `Bearer ${key}` } : {};
  for (const line of (env.ADVISOR_API_HEADERS ?? '').split('\n').filter((it) => it.trim())) {
    const [, name, value = ''] = /^([\w-]+) *: *(.+)$/.exec(line.trim()) ?? [];
    if (!name || !isHeaderValue(value)) {
      const remedy = 'Write one header on each line, such as "api-key: KEY".';
      return {
        code: 'bad_settings',
        detail: 'ADVISOR_API_HEADERS holds a line that is no header',
        remedy,
      };
    }
    headers[name.toLowerCase()] = value;
  }
  // A value this short is a placeholder.
  const secrets = Object.values(headers)
    .map((it) => it.replace(/^Bearer /i, ''))
    .filter((it) => it.length >= 8);
  return { url, headers, secrets };
}

function causeOfError(error: unknown): Cause {
  let root = error;
  while (root instanceof Error && root.cause instanceof Error) root = root.cause;
  const [code = '', message] = [errorCodeOf(root), messageOf(root)];
  if (code === tooLarge) {
    return { code: 'bad_reply', detail: `it is larger than ${formatCount(replyBytes)} bytes` };
  }
  const detail = message.includes(code) ? message : `${code} ${message}`;
  return { code: recogniseFailure(detail) ?? 'unreachable', detail };
}

async function post(kit: Kit, { url, headers }: Endpoint, body: object): Promise<Completion> {
  try {
    const reply = await postText(kit, url, {
      headers: {
        accept: '*/*',
        'content-type': 'application/json',
        'user-agent': 'advisor-kit',
        ...headers,
      },
      body: JSON.stringify(body),
      maxBytes: replyBytes,
    });
    return readCompletion(reply, kit.now());
  } catch (error) {
    return { usage: unknownUsage, cause: causeOfError(error) };
  }
}

const apiSession = z.object({
  version: z.literal(1),
  messages: z.array(z.object({ role: z.enum(['user', 'assistant']), content: z.string() })),
});

/** Undefined for a conversation that cannot be continued. */
function historyOf({ session }: BackendRequest) {
  if (typeof session === 'string') return [];
  const messages = apiSession.safeParse(session).data?.messages;
  const size = messages?.reduce((total, { content }) => total + content.length, 0) ?? 0;
  return size > historyCharacters ? undefined : messages;
}

function bodyOf(request: BackendRequest, messages: Message[]) {
  const { model, effort, schema, maxOutputTokens, without = [] } = request;
  const takes = (part: OptionalPart) => !without.includes(part);
  const limitName = (['max_tokens', 'max_completion_tokens'] as const).find(takes);
  const tools =
    request.fileTools &&
    toolDefinitions.map((tool) => ({
      type: 'function',
      function: tool,
    }));
  return {
    model,
    ...(effort && { reasoning_effort: effort }),
    ...(limitName && { [limitName]: maxOutputTokens }),
    stream: takes('stream'),
    ...(takes('stream') && takes('stream_options') && { stream_options: { include_usage: true } }),
    ...(tools && { tools }),
    ...(schema && {
      response_format: {
        type: 'json_schema',
        json_schema: { name: 'reply', strict: true, schema },
      },
    }),
    // Last, and only ever appended to, so that the provider's prompt cache keeps matching.
    messages: [{ role: 'system', content: request.brief }, ...messages],
  };
}

const charactersPerToken = 4;

/** The token caps must also bind a server that reports no usage. */
function countedOrEstimated(sent: object, { usage, ...reply }: Completion): Usage {
  const wasAnswered = !('cause' in reply) || reply.cause.code === 'cut_reply';
  if (totalTokens(usage) > 0 || !wasAnswered) return usage;
  const tokensIn = (value: object) => Math.ceil(JSON.stringify(value).length / charactersPerToken);
  return { ...usage, inputTokens: tokensIn(sent), outputTokens: tokensIn(reply), estimated: true };
}

type ToolLoopResult = { usage: Usage } & ({ cause: Cause } | { text: string; model?: string });

/** Asks, and asks again with the result of each tool call, until the model answers. */
async function runToolLoop(
  kit: Kit,
  endpoint: Endpoint,
  request: BackendRequest,
  opening: Message[],
): Promise<ToolLoopResult> {
  const messages = [...opening];
  const tools = request.fileTools;
  let usage = noUsage;
  let wasToldToAnswer = false;
  for (;;) {
    const body = bodyOf(request, messages);
    const reading = await post(kit, endpoint, body);
    // What earlier requests have cost is kept when a later one fails without a count.
    const isUncounted =
      'cause' in reading && totalTokens(reading.usage) === 0 && totalTokens(usage) > 0;
    if (!isUncounted) usage = addUsage(usage, countedOrEstimated(body, reading));
    if ('cause' in reading) return { usage, cause: reading.cause };
    // Judged for each request, because a sum over several would hide it.
    const cut = cutPrompt(
      [request.brief, ...messages.map(({ content }) => content)].join(' '),
      reading.usage,
    );
    if (cut) return { usage, cause: cut };

    const { text, calls, model, reasoning } = reading;
    if (calls.length === 0) return { usage, text, model };
    const limit = plural(request.maxToolCalls, 'tool call');
    if (wasToldToAnswer) return { usage, cause: { code: 'tool_limit', limit } };
    if (!tools)
      return { usage, cause: { code: 'empty_reply', detail: 'it called a tool, and has none' } };
    messages.push({ role: 'assistant', content: text, tool_calls: calls, ...reasoning });
    for (const { id, function: call } of calls) {
      const content = await tools.run(call.name, parseAs(z.unknown(), call.arguments));
      messages.push({ role: 'tool', tool_call_id: id, content });
    }
    wasToldToAnswer = tools.isSpent();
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
  const { usage, ...outcome } = await runToolLoop({ ...kit, signal }, endpoint, request, messages);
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
    const variable = outcome.cause.code === 'auth' && keyVariableFor(kit.env, request.baseUrl);
    const isPresets = variable && !variable.startsWith('ADVISOR_');
    return fail({
      ...outcome.cause,
      detail,
      ...(isPresets && { remedy: `Set ${variable} to a valid key.` }),
    });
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
