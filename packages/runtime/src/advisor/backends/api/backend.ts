import { errorCodeOf, formatDuration, messageOf, type Usage } from '@advisor-kit/core';
import { type Cause, recogniseFailure } from '@advisor-kit/core/failures';
import { launchRules } from '@advisor-kit/core/launch';
import * as z from 'zod';
import type { Backend, BackendRequest } from '../backend.js';
import { failedCall } from '../results.js';
import { type HttpReply, postJson } from './post.js';
import { readReply } from './reply.js';

const apiSession = z.object({
  version: z.literal(1),
  messages: z.array(z.object({ role: z.enum(['user', 'assistant']), content: z.string() })),
});

function endpointOf(baseUrl = ''): URL | undefined {
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
  if (!url || !['http:', 'https:'].includes(url.protocol)) return undefined;
  const folders = url.pathname.split('/').filter(Boolean).join('/');
  url.pathname = folders.endsWith('chat/completions')
    ? folders
    : [folders, 'chat/completions'].filter(Boolean).join('/');
  return url;
}

/** Undefined for a conversation that cannot be continued. */
function historyOf({ session }: BackendRequest) {
  if (typeof session === 'string') return [];
  const messages = apiSession.safeParse(session).data?.messages;
  const size = messages?.reduce((total, { content }) => total + content.length, 0) ?? 0;
  return size > launchRules.limits.historyCharacters ? undefined : messages;
}

function causeOfError(error: unknown): Cause {
  const [code = '', message] = [errorCodeOf(error), messageOf(error)];
  if (code === 'ERR_INVALID_CHAR') {
    return { code: 'auth', detail: 'ADVISOR_API_KEY holds a character that no key can have' };
  }
  const detail = message.includes(code) ? message : `${code} ${message}`;
  return { code: recogniseFailure(detail) ?? 'unreachable', detail };
}

export const askApi: Backend = async (kit, request) => {
  const key = kit.env.ADVISOR_API_KEY?.trim();
  // Some servers quote the key that they refuse. One this short is a placeholder.
  const withoutKey = (text?: string) =>
    key && key.length >= 8 ? text?.replaceAll(key, '[key]') : text;
  const fail = (cause: Cause, usage?: Usage) =>
    failedCall(kit, 'api', { ...cause, detail: withoutKey(cause.detail) }, usage);
  const url = endpointOf(request.baseUrl);
  if (!url) return fail({ code: 'bad_settings', detail: 'it has no http or https address' });
  const history = historyOf(request);
  if (!history) return fail({ code: 'session_lost' });

  const messages = [...history, { role: 'user', content: request.prompt }];
  // Only ever appended to, so that the provider's prompt cache keeps matching.
  const body = {
    model: request.model,
    ...(request.effort && { reasoning_effort: request.effort }),
    ...(request.schema && {
      response_format: {
        type: 'json_schema',
        json_schema: { name: 'reply', strict: true, schema: request.schema },
      },
    }),
    messages: [{ role: 'system', content: request.brief }, ...messages],
  };
  const deadline = AbortSignal.timeout(Math.ceil(Math.min(request.timeoutMs, 2 ** 31 - 1)));
  let reply: HttpReply;
  try {
    reply = await postJson(url, body, {
      headers: { 'user-agent': 'advisor-kit', ...(key && { authorization: `Bearer ${key}` }) },
      signal: AbortSignal.any([kit.signal, deadline]),
      maxBytes: launchRules.limits.replyBytes,
    });
  } catch (error) {
    if (kit.signal.aborted) return fail({ code: 'cancelled' });
    const late: Cause = { code: 'timeout', limit: formatDuration(request.timeoutMs) };
    return fail(deadline.aborted ? late : causeOfError(error));
  }

  const reading = readReply(reply, kit.now());
  if ('cause' in reading) return fail(reading.cause, reading.usage);
  const { text, usage } = reading;
  if (reading.cutShort) kit.warn("The advisor's reply was cut short at the model's output limit.");
  const session = { version: 1, messages: [...messages, { role: 'assistant', content: text }] };
  return { ok: true, text, usage, ...(request.session !== 'none' && { session }) };
};
