import { existsSync } from 'node:fs';
import { processesIn, waitFor, writeFiles } from '@advisor-kit/testkit';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { describe, expect, test } from 'vitest';
import { ask } from './fixtures/calls.js';
import { captured, fakeHost } from './fixtures/fake-host.js';

const lines = (...events) => events.map((event) => `${JSON.stringify(event)}\n`).join('');
const answers = {
  claude: captured('claude/drop-once.jsonl'),
  codex: captured('codex/resume.jsonl'),
};
const deprecation = '(node:7) [DEP0040] DeprecationWarning: `punycode` is deprecated.\n';

function replay(host, playback, request?, kit?) {
  const scratch = useScratch();
  fakeHost(scratch, host, playback);
  return ask(scratch, host, request, kit);
}

test.each([
  ['claude', 'usage-limit', 'usage_limit'],
  ['claude', '401-retries1', 'auth'],
  ['claude', '404', 'rejected'],
  ['claude', '429-retry-after', 'rate_limited'],
  ['claude', '529-retries1', 'overloaded'],
  ['claude', 'drop-retries1', 'dropped'],
  ['codex', 'limit', 'usage_limit'],
  ['codex', 'quota', 'usage_limit'],
  ['codex', 'rate', 'rate_limited'],
  ['codex', 'e401', 'auth'],
  ['codex', 'e500', 'overloaded'],
  ['codex', 'drop', 'dropped'],
  ['codex', 'unreachable', 'unreachable'],
])('%s’s captured %s is %s', async (host, capture, code) => {
  const stdout = captured(`${host}/${capture}.jsonl`);
  const { failure } = await replay(host, { stdout, stderr: deprecation, last: 'exit 1' });
  expect(failure.code).toBe(code);
  expect(failure.message).not.toContain('punycode');
});

describe.each(['claude', 'codex'])('%s', (host) => {
  test.each([
    ['usage_limit', 'Error: You’ve hit your usage limit.', 'usage limit'],
    ['auth', 'Not logged in', 'Not logged in'],
    ['incompatible', "error: unknown option '--safe-mode'", '--safe-mode'],
    ['crashed', 'TypeError: x is not a function\n    at main (cli.js:401:5)', '3: TypeError: x is'],
  ])('names %s behind a deprecation warning', async (code, error, words) => {
    const { failure } = await replay(host, { stderr: deprecation + error, last: 'exit 3' });
    expect(failure).toMatchObject({ code, message: expect.stringContaining(words) });
    expect(failure.message).not.toContain('punycode');
  });

  test('does not take advice about limits for a limit', async () => {
    const text = 'You have hit your usage limit: status 429.';
    const stdout = answers[host].replaceAll(/"(recovered|done)"/g, `"${text}"`);
    expect(await replay(host, { stdout })).toMatchObject({ ok: true, text });
  });

  test('calls a blank answer a failure', async () => {
    const stdout = answers[host].replaceAll(/"(recovered|done)"/g, '" "');
    expect((await replay(host, { stdout })).failure.code).toBe('empty_reply');
  });

  test('keeps an answer from a program that then never exits', async () => {
    const playback = { stdout: answers[host], last: 'sleep 600' };
    expect(await replay(host, playback, { timeoutMs: 600_000 })).toMatchObject({ ok: true });
  });

  test('gets the prompt on stdin, no agent marks, and a brief that is removed after', async () => {
    const scratch = useScratch();
    const recorded = fakeHost(scratch, host, { stdout: answers[host] });
    const marks = ['CLAUDECODE', 'CODEX_THREAD_ID', 'HERDR_SOCKET_PATH', 'ADVISOR_API_KEY'];
    for (const name of [...marks, 'ANTHROPIC_API_KEY']) scratch.env[name] = 'set';
    await ask(scratch, host);

    expect(recorded('stdin')).toContain('Which parser?');
    expect(recorded('runs')).not.toMatch(/Which parser|short advice/);
    expect(recorded('env').match(/^\w+=set$/gm)).toEqual(['ANTHROPIC_API_KEY=set']);
    expect(recorded('env')).toContain('ADVISOR_KIT_ADVISOR=1');
    expect(existsSync(recorded('runs').match(/\/[^\s"]+brief\.md/)[0])).toBe(false);
  });

  test('ends with its children when cancelled', async () => {
    const scratch = useScratch();
    fakeHost(scratch, host, { last: 'sleep 600 & wait' });
    const stop = new AbortController();
    const call = ask(scratch, host, {}, { signal: stop.signal });
    await waitFor(() => processesIn(scratch).some(({ command }) => command.startsWith('sleep')));
    stop.abort();

    expect((await call).failure.code).toBe('cancelled');
    expect(processesIn(scratch)).toEqual([]);
  });

  test('does not start for a session that it did not write', async () => {
    const session = { version: 1, id: '--last', totals: {} };
    const { failure } = await replay(host, { stdout: answers[host] }, { session });
    expect(failure.code).toBe('session_lost');
  });

  test('points to the MCP tool when it fails in a Codex sandbox', async () => {
    const scratch = useScratch();
    scratch.env.CODEX_SANDBOX_NETWORK_DISABLED = '1';
    fakeHost(scratch, host, { stderr: 'Error: Read-only file system', last: 'exit 1' });
    expect((await ask(scratch, host)).failure).toMatchObject({
      code: 'sandboxed',
      remedy: expect.stringContaining('MCP tool'),
    });
  });
});

test('claude’s answer is whole after a cut stream', async () => {
  const result = await replay('claude', { stdout: captured('claude/drop-late.jsonl') });
  expect(result.text).toMatch(/^half an answer ?recovered$/);
});

describe('claude’s usage', () => {
  const used = { inputTokens: 10, cacheReadInputTokens: 80, cacheCreationInputTokens: 10 };
  const priced = { ...used, outputTokens: 5, costUSD: 0.25, costBasis: 'list' };
  const result = (modelUsage) => ({
    type: 'result',
    is_error: false,
    result: 'Yes.',
    session_id: 'd57b9219-08b2-449a-acb8-1f08d49fb63e',
    usage: { input_tokens: 10, iterations: [{ type: 'advisor_message', input_tokens: 100 }] },
    modelUsage,
  });

  test.each([
    ['list', 0.5],
    ['unknown', null],
  ])('counts a nested model once, with a %s price', async (costBasis, costUsd) => {
    const stdout = lines(result({ main: priced, nested: { ...priced, costBasis } }));
    expect((await replay('claude', { stdout })).usage).toEqual({
      inputTokens: 200,
      cachedInputTokens: 160,
      outputTokens: 10,
      costUsd,
    });
  });

  test('is the gain over the last totals when only totals are reported', async () => {
    const first = await replay('claude', { stdout: lines(result({ main: priced })) });
    const stdout = lines(result({ main: { ...priced, inputTokens: 17, costUSD: 0.75 } }));
    const second = await replay('claude', { stdout }, { session: first.session });
    expect(second.usage).toMatchObject({ inputTokens: 7, outputTokens: 0, costUsd: 0.5 });
  });
});

test('codex’s usage is the gain over its last totals', async () => {
  const first = await replay('codex', { stdout: captured('codex/tool-call.jsonl') });
  const second = await replay('codex', { stdout: answers.codex }, { session: first.session });
  expect(second.usage).toEqual({
    inputTokens: 400,
    cachedInputTokens: 160,
    outputTokens: 80,
    costUsd: null,
  });
});

test('codex is stopped when it reads the same lines over and over', async () => {
  const reads = Array.from({ length: 17 }, (_, index) => ({
    type: 'item.started',
    item: { id: `item_${index}`, type: 'command_execution', command: 'sed -n 1,9p a.ts' },
  }));
  const playback = { stdout: lines(...reads), last: 'sleep 600' };
  expect((await replay('codex', playback, { maxToolCalls: 8 })).failure.code).toBe('tool_limit');
});

describe('config.toml', () => {
  async function withConfig(content) {
    const scratch = useScratch();
    scratch.env.CODEX_HOME = `${scratch.root}/elsewhere`;
    writeFiles(scratch.env.CODEX_HOME, { 'config.toml': content });
    const recorded = fakeHost(scratch, 'codex', { stdout: answers.codex });
    return { ...(await ask(scratch, 'codex')), runs: recorded('runs') };
  }

  test('is read from CODEX_HOME, with a byte order mark and CRLF', async () => {
    const { runs } = await withConfig('\ufeff# Mine\r\nmodel_provider = "ollama"\r\n');
    expect(runs).toContain('model_provider="ollama"');
  });

  test('stops the call when broken, naming the line without quoting it', async () => {
    const { failure, runs } = await withConfig('model = "a"\ntoken = CANARY\n');
    expect(failure.code).toBe('bad_settings');
    expect(failure.message).toContain('config.toml:2');
    expect(failure.message + runs).not.toMatch(/CANARY|exec/);
  });
});
