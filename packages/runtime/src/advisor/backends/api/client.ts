// One exchange with a Chat Completions endpoint, over the user's proxy.
import { errorCodeOf, formatCount, messageOf } from '@advisor-kit/core';
import { type Cause, recogniseFailure } from '@advisor-kit/core/failures';
import { launchRules } from '@advisor-kit/core/launch';
import OpenAI, { APIError } from 'openai';
import type { ChatCompletionCreateParams } from 'openai/resources/chat/completions';
import { EnvHttpProxyAgent, fetch } from 'undici';
import type { Env } from '../../../platform/kit.js';

export interface HttpReply {
  status: number;
  headers: Headers | undefined;
  body: string;
}

export interface Endpoint {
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

  const key = env.ADVISOR_API_KEY?.trim() ?? '';
  if (!isHeaderValue(key))
    return { code: 'auth', detail: 'ADVISOR_API_KEY holds a character that no key can have' };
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

function dispatcherFor(env: Env, url: URL) {
  const variable = (name: string) => env[name] ?? env[name.toUpperCase()];
  const proxy = (name: string) => (variable(name) ?? '').replace(/^(?!\w+:\/\/)(?=.)/, 'http://');
  return new EnvHttpProxyAgent({
    httpProxy: proxy('http_proxy'),
    httpsProxy: proxy('https_proxy'),
    // A proxy cannot reach a model that runs on this machine.
    noProxy: variable('no_proxy') ?? (url.protocol === 'http:' ? 'localhost,127.0.0.1,[::1]' : ''),
    proxyTunnel: false,
    maxResponseSize: launchRules.limits.replyBytes,
    // A model may think in silence for many minutes, and the call has a deadline of its own.
    headersTimeout: 0,
    bodyTimeout: 0,
  });
}

class Client extends OpenAI {
  /** Servers put their reasons under many keys, and the library would keep only `error`. */
  protected override makeStatusError(
    status: number,
    json: object,
    text: string | undefined,
    headers: Headers,
  ) {
    return new APIError(status, { body: text ?? JSON.stringify(json) }, undefined, headers);
  }
}

function causeOfError(error: unknown): Cause {
  let root = error;
  while (root instanceof Error && root.cause instanceof Error) root = root.cause;
  const [code = '', message] = [errorCodeOf(root), messageOf(root)];
  if (code === 'UND_ERR_RES_EXCEEDED_MAX_SIZE') {
    return {
      code: 'bad_reply',
      detail: `it is larger than ${formatCount(launchRules.limits.replyBytes)} bytes`,
    };
  }
  const detail = message.includes(code) ? message : `${code} ${message}`;
  return { code: recogniseFailure(detail) ?? 'unreachable', detail };
}

/** Never retries and never follows a redirect. */
export async function exchange(
  { env, signal }: { env: Env; signal: AbortSignal },
  { url, headers }: Endpoint,
  body: ChatCompletionCreateParams,
): Promise<HttpReply | Cause> {
  let dispatcher: EnvHttpProxyAgent | undefined;
  try {
    dispatcher = dispatcherFor(env, url);
    const client = new Client({
      apiKey: 'unused',
      maxRetries: 0,
      timeout: 2 ** 31 - 1,
      logLevel: 'off',
      // The library's own address and headers come from OPENAI_* variables, which are for OpenAI.
      fetch: (_, init) =>
        fetch(url, {
          method: 'POST',
          headers: { 'content-type': 'application/json', 'user-agent': 'advisor-kit', ...headers },
          body: String(init?.body),
          signal,
          redirect: 'manual',
          dispatcher,
        }) as Promise<unknown> as Promise<Response>,
    });
    const reply = await client.chat.completions.create(body).asResponse();
    return { status: reply.status, headers: reply.headers, body: await reply.text() };
  } catch (error) {
    if (!(error instanceof APIError && error.status)) return causeOfError(error);
    return { status: error.status, headers: error.headers, body: error.error.body };
  } finally {
    await dispatcher?.destroy();
  }
}
