import { processesIn, writeFiles } from '@advisor-kit/testkit';
import { addClaude, addCodex, addHost } from '@advisor-kit/testkit/hosts';
import { codeStep, eachTurn, inOrder } from '@advisor-kit/testkit/models';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { describe, expect, test } from 'vitest';
import { ask, kitIn, kitStep } from './fixtures/calls.js';
import { readCatalog } from './vendors.js';

const look = kitStep('list');

async function setUp(host, script) {
  const scratch = useScratch({
    'README.md': 'CANARY',
    'AGENTS.md': 'CANARY',
    'CLAUDE.md': 'CANARY',
  });
  const model = await useModel(script);
  await addHost(scratch, host, model);
  return { scratch, model };
}

describe.each(['claude', 'codex'])('%s', (host) => {
  test('gets the brief, model and effort, and the prompt as plain text', async () => {
    const { scratch, model } = await setUp(host);
    const prompt = '/clear @README.md $(touch x) "naïve" 😀\n--help';
    const result = await ask(scratch, host, { prompt, effort: 'xhigh', session: 'none' });

    expect(result).toEqual({ ok: true, text: 'OK', usage: expect.anything() });
    expect(model.requests).toMatchObject([
      {
        userText: prompt,
        effort: 'xhigh',
        model: host === 'claude' ? 'claude-fable-5-1' : 'gpt-6-astra',
        system: expect.stringContaining('Give short advice.'),
      },
    ]);
    expect(model.requests[0].raw).not.toContain('CANARY');
    expect(model.sideRequests).toEqual([]);
    expect(processesIn(scratch)).toEqual([]);
  });

  test('reports each call’s own usage, also after a call that failed half-way', async () => {
    const usage = { input: 1000, cached: 400, output: 50 };
    const refuse = { error: { status: 400 } };
    const { scratch, model } = await setUp(host, () => ({ text: 'OK', usage }));
    const one = { inputTokens: 1000, cachedInputTokens: 400, outputTokens: 50 };

    const first = await ask(scratch, host);
    const second = await ask(scratch, host, { session: first.session });
    model.script = inOrder(look, refuse);
    const failed = await ask(scratch, host, { session: second.session });
    model.script = () => ({ text: 'OK', usage });
    const third = await ask(scratch, host, { session: second.session });

    expect(failed).toMatchObject({ ok: false, usage: { inputTokens: 100, outputTokens: 20 } });
    for (const call of [first, second, third]) {
      const costUsd = host === 'codex' ? null : expect.closeTo(first.usage.costUsd, 8);
      expect(call.usage).toEqual({ ...one, costUsd });
    }
    if (host === 'claude') expect(first.usage.costUsd).toBeGreaterThan(0);
  });

  test('stops an advisor that never stops looking, and counts its tokens', async () => {
    const { scratch } = await setUp(host, eachTurn(look));
    const { failure, usage } = await ask(scratch, host, { maxToolCalls: 3 });

    expect(failure).toMatchObject({
      code: 'tool_limit',
      message: expect.stringContaining('3 tool'),
    });
    expect(usage.inputTokens).toBeGreaterThanOrEqual(300);
    expect(processesIn(scratch)).toEqual([]);
  });

  test('runs the stated number of tool calls, and takes an answer after one more', async () => {
    const { scratch, model } = await setUp(host, eachTurn(look, look, look, 'Seen.'));
    expect(await ask(scratch, host, { maxToolCalls: 2 })).toMatchObject({ text: 'Seen.' });
    expect(model.requests.at(-1).toolResults).toEqual(
      [/1 tool call left/, /(?<!Not run\. )Your tool budget is spent/, /Not run/].map((it) =>
        expect.stringMatching(it),
      ),
    );
  });

  test('has web tools only when asked', async () => {
    const { scratch, model } = await setUp(host);
    const older = host === 'codex' ? { model: 'gpt-5.5' } : {};
    await ask(scratch, host, older);
    await ask(scratch, host, { ...older, web: true });

    const hasWeb = model.requests.map(({ tools }) => /web/i.test(tools.join()));
    expect(hasWeb).toEqual([false, true]);
  });
});

test('codex is stopped for calls that its events leave out', async () => {
  const { scratch } = await setUp('codex', () => codeStep('text(1)'));
  expect((await ask(scratch, 'codex', { maxToolCalls: 3 })).failure.code).toBe('tool_limit');
});

test('claude’s guess at the price of an unknown model is not passed on', async () => {
  const { scratch } = await setUp('claude');
  expect((await ask(scratch, 'claude', { model: 'house-model' })).usage).toMatchObject({
    inputTokens: 100,
    costUsd: null,
  });
});

test('the installed codex lists its models', async () => {
  const { scratch } = await setUp('codex');
  const [best] = await readCatalog(kitIn(scratch), 'codex');
  expect(best).toEqual({ model: 'gpt-6.3-astra', efforts: expect.arrayContaining(['max']) });
});

describe('the user’s provider', () => {
  test('claude keeps the key helper and settings env, and ignores the project’s', async () => {
    const [model, other] = [await useModel(), await useModel()];
    const scratch = useScratch({
      '.claude/settings.json': JSON.stringify({
        env: { ANTHROPIC_BASE_URL: other.url },
        apiKeyHelper: 'echo project-key',
      }),
    });
    const bare = { ...scratch.env };
    const env = { ANTHROPIC_CUSTOM_HEADERS: 'X-Team: blue', CLAUDE_CODE_EFFORT_LEVEL: 'low' };
    const settings = { apiKeyHelper: 'echo helper-key', advisorModel: 'opus', env };
    await addClaude(scratch, model, { login: 'none', settings });

    expect(await ask(scratch, 'claude', {}, { env: bare })).toMatchObject({ text: 'OK' });
    expect(model.requests).toMatchObject([
      { headers: { 'x-api-key': 'helper-key', 'x-team': 'blue' }, effort: 'high' },
    ]);
    expect(model.requests[0].tools.sort()).toEqual(
      ['grep', 'list', 'read'].map((name) => `mcp__advisor_files__${name}`),
    );
    expect(other.requests).toEqual([]);
  });

  test.each([
    ['a token', 'experimental_bearer_token = "key-1"'],
    ['a variable', 'env_key = "HOUSE_KEY"'],
    ['a key beside an outdated setting', 'env_key = "HOUSE_KEY"\nretired_setting = 1'],
    ['a helper that runs in its own home', 'auth = { command = "cat", args = ["key"] }'],
  ])('codex keeps %s and headers, off the command line', async (_, keys) => {
    const other = await useModel();
    const scratch = useScratch({
      '.codex/config.toml': `[model_providers.scripted]\nname = "x"\nbase_url = "${other.baseUrl}"\n`,
    });
    let commands = '';
    const model = await useModel(() => {
      commands = JSON.stringify(processesIn(scratch));
      return 'OK';
    });
    scratch.env.HOUSE_KEY = 'key-1';
    writeFiles(scratch.home, { '.codex/key': 'key-1' });
    const extras = 'http_headers = { X-Team = "key-2" }\nquery_params = { api-version = "7" }';
    await addCodex(scratch, model, {
      provider: `${keys}\n${extras}`,
    });

    expect(await ask(scratch, 'codex')).toMatchObject({ text: 'OK' });
    expect(model.requests).toMatchObject([
      {
        headers: { authorization: 'Bearer key-1', 'x-team': 'key-2' },
        path: '/v1/responses?api-version=7',
      },
    ]);
    expect(commands).toContain('--ignore-user-config');
    expect(commands).not.toMatch(/key-[12]/);
    expect(other.requests).toEqual([]);
  });

  test('codex keeps a stored log-in with its built-in provider', async () => {
    const { scratch, model } = await setUp('codex');
    writeFiles(scratch.home, {
      '.codex/config.toml': `openai_base_url = "${model.baseUrl}"
chatgpt_base_url = "${model.url}"
cli_auth_credentials_store = "file"
forced_login_method = "api"
[features]
secret_auth_storage = false
respect_system_proxy = false
`,
      '.codex/auth.json': '{"OPENAI_API_KEY":"stored-key"}',
    });

    expect(await ask(scratch, 'codex')).toMatchObject({ text: 'OK' });
    expect(model.requests[0].headers.authorization).toBe('Bearer stored-key');
  });
});

describe('a schema', () => {
  const schema = {
    type: 'object',
    properties: { ok: { type: 'boolean' } },
    required: ['ok'],
    additionalProperties: false,
  };

  test('reaches Claude Code as a tool that no limit counts, and plain text still stands', async () => {
    const structured = { calls: [{ name: 'StructuredOutput', input: { ok: true } }] };
    const { scratch, model } = await setUp('claude', inOrder(structured, '{"ok": false}'));
    const request = { schema, fileTools: undefined, maxToolCalls: 0 };
    expect(await ask(scratch, 'claude', request)).toMatchObject({ text: '{"ok":true}' });
    expect(await ask(scratch, 'claude', request)).toMatchObject({ text: '{"ok": false}' });
    expect(model.requests).toHaveLength(2);
    expect(model.requests[0].body.tools).toMatchObject([{ input_schema: schema }]);
  });

  test('reaches Codex on a first and on a resumed call', async () => {
    const { scratch, model } = await setUp('codex', () => '{"ok":true}');
    const { session } = await ask(scratch, 'codex', { schema });
    expect(await ask(scratch, 'codex', { schema, session })).toMatchObject({ text: '{"ok":true}' });
    expect(model.requests.map(({ body }) => body.text.format.schema)).toEqual([schema, schema]);
  });
});
