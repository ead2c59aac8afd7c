import { once } from 'node:events';
import { createServer } from 'node:http';
import { providers } from '@advisor-kit/core/providers';
import { waitFor } from '@advisor-kit/testkit';
import { useModel } from '@advisor-kit/testkit/vitest';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createKit } from '../system/kit.js';
import { askApi, endpointFor, historyCharacters, replyBytes } from './api-backend.js';
import { requestFor } from './fixtures/calls.js';

const key = 'key-0123456789';
const ask = (baseUrl, request = {}, kit = {}) =>
  askApi(
    createKit({ env: { ADVISOR_API_KEY: key }, ...kit }),
    requestFor('api', { baseUrl, ...request }),
  );

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

function serve(body, status = 200) {
  const text = typeof body === 'string' ? body : JSON.stringify(body);
  return listen(
    createServer((request, out) =>
      request.resume().on('end', () => out.writeHead(status).end(text)),
    ),
  );
}

test('sends the brief, the key and no tools, and reports usage with no price', async () => {
  const model = await useModel(() => ({ text: 'Yes.', usage: { input: 90, cached: 30 } }));

  expect(await ask(model.baseUrl, { session: 'none' })).toEqual({
    ok: true,
    text: 'Yes.',
    usage: { inputTokens: 90, cachedInputTokens: 30, outputTokens: 20, costUsd: null },
  });
  expect(model.requests).toMatchObject([
    {
      system: 'Give short advice.',
      effort: 'high',
      tools: [],
      headers: { authorization: `Bearer ${key}` },
    },
  ]);
});

test('sends no key or effort when there is none', async () => {
  const model = await useModel();
  await ask(model.baseUrl, { effort: null }, { env: {} });
  expect(model.requests[0].headers.authorization).toBeUndefined();
  expect(model.requests[0].raw).not.toContain('effort');
});

test.each([
  ['', '/chat/completions'],
  ['/v1/', '/v1/chat/completions'],
  ['/v1/chat/completions', '/v1/chat/completions'],
  ['/a/b?version=2', '/a/b/chat/completions?version=2'],
])('a base URL ending in "%s" is asked at %s', async (ending, path) => {
  const model = await useModel();
  await ask(model.url + ending);
  expect(model.requests[0].path).toBe(path);
});

test('twenty requests in a row each begin with the bytes of the one before', async () => {
  const model = await useModel(({ userText }) => `About ${userText}`);
  let session = 'new';
  for (let turn = 0; turn < 20; turn++) {
    const result = await ask(model.baseUrl, { session, prompt: `turn ${turn} é` });
    session = JSON.parse(JSON.stringify(result.session));
  }

  expect(model.requests.at(-1).body.messages).toHaveLength(40);
  for (const [index, { raw }] of model.requests.slice(1).entries()) {
    expect(raw.startsWith(model.requests[index].raw.slice(0, -']}'.length))).toBe(true);
  }
});

test.each([
  ['auth', { error: { status: 401, message: `Bad key ${key}` } }],
  ['usage_limit', { error: { status: 402 } }],
  ['usage_limit', { error: { status: 429, type: 'insufficient_quota' } }],
  ['rate_limited', { error: { status: 429 } }],
  ['overloaded', { error: { status: 503 } }],
  ['rejected', { error: { status: 404 } }],
  ['dropped', { drop: true }],
  ['empty_reply', { text: ' \n' }],
  ['empty_reply', { calls: [{ name: 'write_file' }] }],
])('names %s for %j in one request, without the key', async (code, step) => {
  const model = await useModel(() => step);
  const { failure } = await ask(model.baseUrl);
  expect(failure.code).toBe(code);
  expect(JSON.stringify(failure)).not.toContain(key);
  expect(model.requests).toHaveLength(1);
});

test('gives the time at which a usage limit resets', async () => {
  const resetsAt = new Date('2099-01-01T00:00:00Z');
  const model = await useModel(() => ({ usageLimit: { resetsAt } }));
  expect((await ask(model.baseUrl)).failure.resetsAt).toBe(resetsAt.toISOString());
});

test('tells a hang, a cancellation and a closed port apart', async () => {
  const model = await useModel(() => ({ hang: true }));
  const stop = new AbortController();
  const call = ask(model.baseUrl, {}, { signal: stop.signal });
  await waitFor(() => model.requests.length > 0);
  stop.abort();

  expect((await call).failure.code).toBe('cancelled');
  expect((await ask(model.baseUrl, { timeoutMs: 50 })).failure.code).toBe('timeout');
  await model.close();
  expect((await ask(model.baseUrl)).failure.code).toBe('unreachable');
});

test('does not follow a redirect', async () => {
  const other = await useModel();
  const headers = { location: `${other.baseUrl}/chat/completions` };
  const model = await useModel(() => ({ error: { status: 307, headers } }));

  expect((await ask(model.baseUrl)).failure.message).toContain(headers.location);
  expect([...other.requests, ...other.probes]).toEqual([]);
});

test.each([
  ['a web page', '<html>Welcome</html>', 'bad_reply'],
  ['an oversized reply', 'x'.repeat(replyBytes + 1), 'bad_reply'],
  ['an error sent with status 200', { error: { code: 502, message: 'Upstream' } }, 'overloaded'],
])('%s is not advice', async (_, body, code) => {
  expect((await ask(await serve(body))).failure.code).toBe(code);
});

test('reads text parts, and adds the cost at the provider to that of a gateway', async () => {
  const content = [{ type: 'thinking' }, { type: 'text', text: 'Yes' }];
  const costOf = async (more) => {
    const usage = { prompt_tokens: 5, completion_tokens: 2, prompt_tokens_details: null, ...more };
    const result = await ask(await serve({ choices: [{ message: { content } }], usage }));
    expect(result.text).toBe('Yes');
    return result.usage.costUsd;
  };
  const cost_details = { upstream_inference_cost: 0.5 };

  expect(await costOf({ cost: 0.25 })).toBe(0.25);
  expect(await costOf({ cost: 0, cost_details })).toBe(0.5);
  expect(await costOf({ cost: 0.25, cost_details, is_byok: true })).toBe(0.75);
  expect(await costOf({ cost: 0.5, cost_details, is_byok: false })).toBe(0.5);
});

const events = (...chunks) => chunks.map((it) => `data: ${JSON.stringify(it)}\n\n`).join('');
const chunk = (content, finish_reason) => ({ choices: [{ delta: { content }, finish_reason }] });

test.each(['length', 'content_filter', 'insufficient_system_resource'])(
  'a reply that ends by %s is not whole, streamed or not',
  async (finish_reason) => {
    const whole = { choices: [{ message: { content: 'It is safe to' }, finish_reason }] };
    for (const body of [whole, events(chunk('It is'), chunk(' safe to', finish_reason))]) {
      expect((await ask(await serve(body))).failure).toMatchObject({
        code: 'cut_reply',
        message: expect.stringContaining(finish_reason),
      });
    }
  },
);

test.each([
  [{ text: 'Yes.' }, `: waiting\n\n${events(chunk('Ye'), chunk('s.', 'stop'), { choices: [] })}`],
  [{ text: 'Yes.' }, `${events(chunk('Ye'), chunk('s.'))}data: [DONE]`],
  [{ failure: { code: 'dropped' } }, events(chunk('Ye'))],
  [{ failure: { code: 'dropped' } }, `${events(chunk('Ye'))}data: {"cho`],
  [
    { failure: { code: 'overloaded' } },
    events(chunk('Ye'), { error: { code: 502, message: 'Up' } }),
  ],
  [{ failure: { code: 'empty_reply' } }, { choices: [{ message: { refusal: 'I cannot.' } }] }],
])('reads %j from a stream or a refusal', async (expected, body) => {
  expect(await ask(await serve(body))).toMatchObject(expected);
});

test.each([{ detail: 'Own words' }, [{ error: { message: 'Own words' } }], 'Own words'])(
  'keeps the words of the error %j',
  async (body) => {
    expect((await ask(await serve(body, 400))).failure.message).toContain('Own words');
  },
);

test("sends the user's headers, and none that are meant for OpenAI", async () => {
  vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'x-other: canary');
  vi.stubEnv('OPENAI_ORG_ID', 'canary');
  onTestFinished(() => void vi.unstubAllEnvs());
  const model = await useModel(() => ({ error: { status: 401, message: `Bad ${key}` } }));
  const env = { ADVISOR_API_HEADERS: `API-Key: ${key}\r\n\nx-team:a: b` };
  const { failure } = await ask(model.baseUrl, {}, { env });

  const [{ headers }] = model.requests;
  expect(headers).toMatchObject({ 'api-key': key, 'x-team': 'a: b' });
  expect(JSON.stringify(headers)).not.toMatch(/canary|authorization/);
  expect(failure.message).toContain('Bad [key]');
  const broken = await ask(model.baseUrl, {}, { env: { ADVISOR_API_HEADERS: key } });
  expect(broken.failure.message).toMatch(/ADVISOR_API_HEADERS holds a line that is no header\)$/);
});

test('goes through the proxy, except where NO_PROXY or a local address says otherwise', async () => {
  const model = await useModel(() => 'Direct.');
  const seen = [];
  const proxy = createServer((request, out) => {
    seen.push(request.url);
    request.resume().on('end', () => out.end(events(chunk('By proxy.', 'stop'))));
  }).on('connect', (request, socket) => {
    seen.push(`CONNECT ${request.url}`);
    socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
  });
  const address = await listen(proxy);
  const through = (env, url = model.baseUrl) => ask(url, {}, { env });

  expect((await through({ HTTP_PROXY: address, NO_PROXY: 'other.test' })).text).toBe('By proxy.');
  expect((await through({ HTTP_PROXY: address, no_proxy: '127.0.0.1' })).text).toBe('Direct.');
  for (const NO_PROXY of ['*', `a.test, ${new URL(model.url).host}`])
    expect((await through({ HTTP_PROXY: address, NO_PROXY })).text).toBe('Direct.');
  expect((await through({ HTTP_PROXY: address })).text).toBe('Direct.');
  const secure = await through({ HTTPS_PROXY: address }, model.baseUrl.replace('http', 'https'));
  expect(secure.failure.message).toContain('407');
  expect(seen).toEqual([`${model.baseUrl}/chat/completions`, `CONNECT ${new URL(model.url).host}`]);
});

test('refuses a bad address, key or conversation before any request', async () => {
  const model = await useModel();
  const content = 'x'.repeat(historyCharacters + 1);
  const results = await Promise.all([
    ask(undefined),
    ask('example/v1'),
    ask(model.baseUrl, {}, { env: { ADVISOR_API_KEY: 'two\nlines' } }),
    ask(model.baseUrl, { session: { version: 2 } }),
    ask(model.baseUrl, { session: { version: 1, messages: [{ role: 'user', content }] } }),
  ]);

  expect(results.map(({ failure }) => failure.code).join()).toBe(
    'bad_settings,bad_settings,auth,session_lost,session_lost',
  );
  expect(model.requests).toEqual([]);
});

test('a thinking model gets its reasoning back with the results of its tool calls', async () => {
  const text = (part, more) => ({ type: 'reasoning.text', index: 0, text: part, ...more });
  const sealed = { type: 'reasoning.encrypted', data: 'abc' };
  const deltas = [
    { reasoning_content: 'Let me ', reasoning_details: [text('Let me ')] },
    { reasoning_content: 'look.', reasoning_details: [text('look.', { signature: 's' }), sealed] },
    { tool_calls: [{ index: 0, id: 'c', function: { name: 'list', arguments: '{}' } }] },
  ];
  const bodies = [];
  const server = createServer(async (request, out) => {
    const sent =
      bodies.push(JSON.parse((await request.toArray()).join(''))) === 1
        ? deltas
        : [{ content: 'Yes.' }];
    const events = [...sent.map((delta) => JSON.stringify({ choices: [{ delta }] })), '[DONE]'];
    out.end(events.map((data) => `data: ${data}\n\n`).join(''));
  });
  const fileTools = { run: async () => 'a.ts', isSpent: () => false };

  expect(await ask(await listen(server), { fileTools })).toMatchObject({ text: 'Yes.' });
  expect(bodies[1].messages.at(-2)).toMatchObject({
    reasoning_content: 'Let me look.',
    reasoning_details: [text('Let me look.', { signature: 's' }), sealed],
  });
});

test('thinking that only the total shows is counted, and a missing count is estimated', async () => {
  const choices = [{ message: { content: 'word '.repeat(800) } }];
  const usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 900 };
  expect((await ask(await serve({ choices, usage }))).usage).toMatchObject({ outputTokens: 890 });
  expect(
    (await ask(await serve({ choices }), { prompt: 'x '.repeat(20_000) })).usage,
  ).toMatchObject({
    inputTokens: expect.closeTo(10_000, -3),
    outputTokens: expect.closeTo(1000, -2),
    estimated: true,
  });
});

const upstream = (raw) => ({ error: { message: 'Provider returned error', metadata: { raw } } });
test.each([
  [
    400,
    [{ error: { code: 400, message: 'API key not valid. Please pass a valid API key.' } }],
    'auth',
    'API key not valid',
  ],
  [403, { error: { message: 'Key limit exceeded' } }, 'usage_limit', 'Key limit'],
  [
    403,
    { error: { message: 'Flagged', metadata: { reasons: ['violence'] } } },
    'rejected',
    'violence',
  ],
  [400, upstream('{"error":{"message":"No such effort"}}'), 'rejected', 'error: No such effort'],
  [400, upstream({ error: { message: 'Invalid API key' } }), 'auth', 'Invalid API key'],
])("status %i with %j is %s, in the provider's words", async (status, body, code, words) => {
  const { failure } = await ask(await serve(body, status));
  expect(failure).toMatchObject({ code, message: expect.stringContaining(words) });
  expect(failure.remedy).not.toContain('context');
});

test('retry-after-ms says when a rate limit lifts', async () => {
  const headers = { 'retry-after-ms': '1500', 'retry-after': '9' };
  const model = await useModel(() => ({ error: { status: 429, headers } }));
  const { failure } = await ask(model.baseUrl, {}, { now: () => new Date(0) });
  expect(Date.parse(failure.resetsAt)).toBe(1500);
});

test("a provider's key goes to that provider's address alone", async () => {
  const env = { OPENAI_API_KEY: 'for-openai', OPENROUTER_API_KEY: 'for-router' };
  const { openai, gemini, ollama } = providers;
  const keyFor = (url, more) => endpointFor({ ...env, ...more }, url).headers.authorization;

  expect(keyFor(`${openai.baseUrl}/`)).toBe('Bearer for-openai');
  expect(keyFor(openai.baseUrl, { ADVISOR_API_KEY: 'mine' })).toBe('Bearer mine');
  for (const url of [ollama.baseUrl, openai.baseUrl.replace('.com', '.com.example')])
    expect(keyFor(url)).toBeUndefined();
  expect(endpointFor(env, gemini.baseUrl)).toMatchObject({ detail: 'GEMINI_API_KEY is not set' });
});
