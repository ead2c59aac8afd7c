import { once } from 'node:events';
import { createServer } from 'node:http';
import { launchRules } from '@advisor-kit/core/launch';
import { waitFor } from '@advisor-kit/testkit';
import { useModel } from '@advisor-kit/testkit/vitest';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createKit } from '../../../platform/kit.js';
import { requestFor } from '../fixtures/calls.js';
import { askApi } from './backend.js';

const key = 'key-0123456789';
const ask = (baseUrl, request = {}, kit = {}) =>
  askApi(
    createKit({ env: { ADVISOR_API_KEY: key }, ...kit }),
    requestFor('api', { baseUrl, ...request }),
  );

async function serve(body) {
  const text = typeof body === 'string' ? body : JSON.stringify(body);
  const server = createServer((request, out) => request.resume().on('end', () => out.end(text)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}`;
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
  ['an oversized reply', 'x'.repeat(launchRules.limits.replyBytes + 1), 'bad_reply'],
  ['an error sent with status 200', { error: { code: 502, message: 'Upstream' } }, 'overloaded'],
])('%s is not advice', async (_, body, code) => {
  expect((await ask(await serve(body))).failure.code).toBe(code);
});

test('reads text parts and a stated cost, and warns of a reply that was cut', async () => {
  const content = [{ type: 'thinking' }, { type: 'text', text: 'Yes' }];
  const url = await serve({
    choices: [{ message: { content }, finish_reason: 'length' }],
    usage: { prompt_tokens: 5, completion_tokens: 2, prompt_tokens_details: null, cost: 0.01 },
  });
  const warn = vi.fn();

  expect(await ask(url, {}, { warn })).toMatchObject({ text: 'Yes', usage: { costUsd: 0.01 } });
  expect(warn).toHaveBeenCalledWith(expect.stringContaining('cut short'));
});

test('refuses a bad address, key or conversation before any request', async () => {
  const model = await useModel();
  const content = 'x'.repeat(launchRules.limits.historyCharacters + 1);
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
