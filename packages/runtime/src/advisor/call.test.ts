import { existsSync, readdirSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { defaultSettings } from '@advisor-kit/core/settings';
import { writeFiles } from '@advisor-kit/testkit';
import { eachTurn, inOrder } from '@advisor-kit/testkit/models';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { createKit } from '../system/kit.js';
import { loadSettings } from '../system/settings.js';
import { readDaySpend, reserveCall, totalSpend } from './budget.js';
import { callAdvisor } from './call.js';
import { callPaired, kitIn } from './fixtures/calls.js';
import { clearLimits } from './track-record.js';

const minute = 60_000;
const usage = { inputTokens: 10, cachedInputTokens: 0, outputTokens: 1, costUsd: null };
const question = {
  mode: 'review',
  brief: 'Be brief.',
  prompt: 'Safe?',
  timeoutMs: 60_000,
  maxToolCalls: 5,
};

async function setUp(script, { files = { 'a.ts': 'one\n' }, config = '' } = {}) {
  const scratch = useScratch(files);
  const model = await useModel(script);
  scratch.configure(`model: small\nbaseUrl: ${model.baseUrl}\n${config}`);
  const world = { aheadMs: 0, warnings: [] };
  const kit = createKit({
    env: scratch.env,
    cwd: scratch.project,
    now: () => new Date(Date.now() + world.aheadMs),
    warn: (text) => world.warnings.push(text),
  });
  const settings = await loadSettings(kit);
  const ask = (more) => callPaired(kit, settings, { ...question, ...more });
  const onRoute = (reply, more) => {
    const backend = async () => ({ ok: true, usage, ...reply });
    const advisor = {
      via: 'own',
      model: 'claude-opus-5-6',
      explicit: true,
      fallback: false,
      backend,
    };
    return callAdvisor(kit, settings, advisor, { ...question, ...more });
  };
  return { scratch, model, kit, world, ask, onRoute };
}

describe('only a whole answer comes back', () => {
  test.each([
    ['A draft: drop it.\n</think>\nKeep it.', { text: 'Keep it.' }],
    ['<think>Drop it?</think>\n\nKeep it.', { text: 'Keep it.' }],
    ['Strip `</think>` first.', { text: 'Strip `</think>` first.' }],
    ['<think>Drop it, or', { failure: { code: 'cut_reply' } }],
    ['<think>Drop it.</think>', { failure: { code: 'empty_reply' } }],
    ['', { failure: { code: 'empty_reply' } }],
  ])("of %j, from an endpoint and on a host's own route", async (text, expected) => {
    const { ask, onRoute } = await setUp(() => text);
    expect(await ask()).toMatchObject(expected);
    expect(await onRoute({ text })).toMatchObject(expected);
  });

  test('a prompt that the server cut is named, with the context size as the remedy', async () => {
    const prompt = 'const total = sum(items, price);\n'.repeat(2300);
    const { ask, onRoute, model } = await setUp(() => ({ text: 'Fine.', usage: { input: 2050 } }));
    const failure = { code: 'cut_prompt', remedy: expect.stringContaining('context size') };

    expect(await ask({ prompt })).toMatchObject({ failure });
    expect(
      await onRoute({ text: 'Fine.', usage: { ...usage, inputTokens: 2050 } }, { prompt }),
    ).toMatchObject({ failure });
    model.script = () => ({ text: 'Fine.', usage: { input: 18_000 } });
    expect(await ask({ prompt })).toMatchObject({ ok: true });
  });

  test('a lesser model that answers is named', async () => {
    const { onRoute, world } = await setUp();
    expect((await onRoute({ text: 'Yes.', model: 'claude-opus-5-6-20261101' })).advisor.model).toBe(
      'claude-opus-5-6',
    );
    expect((await onRoute({ text: 'Yes.', model: 'claude-haiku-5' })).advisor.model).toBe(
      'claude-haiku-5',
    );
    expect(world.warnings).toEqual([expect.stringMatching(/opus-5-6 was asked.*haiku-5 answered/)]);
  });
});

describe('a server that lacks a part of the request', () => {
  const schema = z.object({ safe: z.boolean() });

  test.each([
    ['response_format', 400, 'This response_format type is unavailable now'],
    ['response_format', 422, 'Invalid parameter'],
    ['tools', 400, 'registry.ollama.ai/library/small does not support tools'],
    ['tools', 500, 'tools param requires --jinja flag'],
    ['tools', 404, 'No endpoints found that support tool use'],
    ['stream_options', 422, 'Extra inputs are not permitted: stream_options'],
    ['stream', 400, 'Your organization must be verified to stream this model'],
    ['max_tokens', 400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead."],
  ])('is asked without %s after %i "%s", and that is remembered', async (key, status, message) => {
    const { ask, model, kit, world } = await setUp(({ body }) =>
      body[key] ? { error: { status, message } } : '{"safe":true}',
    );
    expect(await ask({ schema })).toMatchObject({ text: '{"safe":true}' });
    await ask({ schema });

    expect(model.requests.map(({ body }) => Boolean(body[key]))).toEqual([true, false, false]);
    const { max_tokens, max_completion_tokens } = model.requests[2].body;
    expect(max_tokens ?? max_completion_tokens).toBe(16_000);
    expect(totalSpend(await readDaySpend(kit)).calls).toBe(2);
    world.aheadMs = 8 * 1440 * minute;
    await ask({ schema });
    expect(model.requests[3].body[key]).toBeTruthy();
  });

  test('is not taken to lack it when the request fails without it too', async () => {
    const { ask, model } = await setUp(
      inOrder({ error: { status: 400 } }, { error: { status: 400 } }, 'Yes.'),
    );
    expect((await ask({ schema })).failure.code).toBe('rejected');
    await ask({ schema });
    expect(model.requests.map(({ body }) => body.response_format?.json_schema.strict)).toEqual([
      true,
      undefined,
      true,
    ]);
  });
});

describe('limits', () => {
  test('a quota that lifts in a moment is waited for once, and its words are shown', async () => {
    const message = 'Quota exceeded for metric: requests. Please retry in 0.2s.';
    const limited = { error: { status: 429, message } };
    const { ask, model } = await setUp(inOrder(limited, 'Yes.', limited, limited, 'Yes.'));

    expect(await ask()).toMatchObject({ text: 'Yes.' });
    expect(model.requests[1].at - model.requests[0].at).toBeGreaterThanOrEqual(190);
    expect((await ask()).failure.message).toContain(message);
    expect(await ask()).toMatchObject({ text: 'Yes.' });
  });

  test("a limit closes one model of an endpoint, in the provider's words", async () => {
    const limited = { error: { status: 429, message: 'Quota exceeded. Try again in 2h.' } };
    const { ask, model } = await setUp(inOrder(limited, 'Yes.'));
    const { failure } = await ask();

    expect(failure.message).toContain('Try again in 2h');
    expect(Math.round((Date.parse(failure.resetsAt) - Date.now()) / minute)).toBe(120);
    expect((await ask()).failure.code).toBe('usage_limit');
    expect(await ask({ choice: { model: 'other' } })).toMatchObject({ ok: true });
    expect(model.requests).toHaveLength(2);
  });

  test.each([
    ['Usage credits required for this model', /Add usage credits/],
    ['Request too large for gpt-6 on tokens per min: Limit 30000. See rate-limits.', /Send less/],
  ])('"%s" gets a remedy that can help', async (message, remedy) => {
    const { ask } = await setUp(() => ({ error: { status: 429, message } }));
    expect((await ask()).failure).toMatchObject({
      message: expect.stringContaining(message),
      remedy: expect.stringMatching(remedy),
    });
  });

  test("the day's cap says that it lifts at midnight", async () => {
    const { ask } = await setUp(undefined, { config: 'budget.day.calls: 0' });
    expect(new Date((await ask()).failure.resetsAt).getHours()).toBe(0);
  });
});

describe('a failure that keeps coming back', () => {
  test('rests the model in that mode, always in the same words, and tries again less and less often', async () => {
    const { ask, model, world, kit } = await setUp(() => '');
    const failures = [];
    for (let turn = 0; turn < 6; turn++) failures.push((await ask()).failure);

    expect(model.requests).toHaveLength(3);
    expect(failures[2]).toMatchObject({
      code: 'empty_reply',
      message: expect.stringContaining('3 times in a row'),
      remedy: expect.stringContaining('advisor quota clear'),
    });
    expect(failures.slice(3)).toEqual(Array(3).fill(failures[2]));
    for (const [minutes, requests] of [
      [31, 4],
      [62, 4],
      [93, 5],
    ]) {
      world.aheadMs = minutes * minute;
      await ask();
      expect(model.requests).toHaveLength(requests);
    }

    model.script = () => 'Yes.';
    expect(await ask({ mode: 'consult' })).toMatchObject({ ok: true });
    expect(await ask()).toMatchObject({ ok: false });
    expect(await clearLimits(kit)).toBe(1);
    expect(await ask()).toMatchObject({ ok: true });
  });

  test('is forgotten after an answer, which a call by hand may always try for', async () => {
    const { ask, model } = await setUp(inOrder('', '', '', 'Yes.', '', '', 'Yes.'));
    for (const byHand of [false, false, false, true, false, false, false]) await ask({ byHand });
    expect(model.requests).toHaveLength(7);
  });
});

describe("an endpoint's tools", () => {
  const files = {
    'src/db.ts': 'connect();\nconst password = "Canary-in-source";\n',
    'private/plan.md': 'connect Canary',
    '.env': 'connect=Canary',
  };
  const use = (name, input) => ({ calls: [{ name, input }] });

  test('read, search and list the workspace, and show nothing denied, secret or outside', async () => {
    const calls = [
      [
        'read',
        { path: 'src/db.ts', fromLine: null },
        '1: connect();\n2: const password = "[redacted]";',
      ],
      ['grep', { pattern: 'CONNECT' }, /^src\/db.ts\n1: connect\(\);\n2- .*redacted.*$/],
      ['grep', { pattern: 'Canary-in' }, /^\(Nothing.\)$/],
      ['list', {}, /^src\/db.ts\nto-env\nto-outside$/],
      ['list', { path: '..' }, 'outside the workspace'],
      ['read', { path: '.env' }, 'denied path'],
      ['read', { path: 'src/../private/plan.md' }, 'denied path'],
      ['read', { path: 'to-env' }, 'denied path'],
      ['read', { path: 'to-outside' }, 'outside the workspace'],
      ['read', { path: '../outside.txt' }, 'outside the workspace'],
      ['read', '{"path', 'expected string'],
      ['write', { path: 'a' }, 'no such tool'],
    ];
    const step = { calls: calls.map(([name, input]) => ({ name, input })) };
    const { ask, model, scratch } = await setUp(eachTurn(step, 'Yes.'), {
      files,
      config: 'denyPaths: private/',
    });
    writeFiles(scratch.root, { 'outside.txt': 'connect Canary' });
    symlinkSync('.env', join(scratch.project, 'to-env'));
    symlinkSync('../outside.txt', join(scratch.project, 'to-outside'));

    expect(await ask({ maxToolCalls: 20 })).toMatchObject({
      text: 'Yes.',
      usage: { inputTokens: 200 },
    });
    const { toolResults } = model.requests[1];
    for (const [index, [, , expected]] of calls.entries())
      expect(toolResults[index]).toMatch(expected);
    expect(toolResults.join()).not.toContain('Canary');
  });

  test('give a long file in parts', async () => {
    const long = { 'long.txt': 'a line of text\n'.repeat(5000) };
    const script = eachTurn(
      use('read', { path: 'long.txt' }),
      use('read', { path: 'long.txt', fromLine: 4999 }),
      'Yes.',
    );
    const { ask, model } = await setUp(script, { files: long });
    await ask();
    const [first, last] = model.requests[2].toolResults;
    expect(first).toMatch(
      /^1: a line.{15000,16000}The file has 5,000 lines. Read on from the next line.\)$/s,
    );
    expect(last).toMatch(/^4999: a line of text\n5000: /);
  });

  test('end at maxToolCalls, and are not offered under `tools: none`', async () => {
    const { ask, model } = await setUp(() => use('list', {}));
    expect((await ask({ maxToolCalls: 2 })).failure.code).toBe('empty_reply');
    expect(model.requests[0].system).toContain('you have 2 tool calls');
    expect(model.requests.at(-2).toolResults).toEqual([
      'a.ts\n\n(1 tool call left.)',
      expect.stringContaining('Answer now'),
    ]);

    await ask({ tools: 'none' });
    await ask({ maxToolCalls: 0 });
    expect(model.requests.map(({ tools }) => tools.join())).toEqual([
      ...Array(3).fill('read,grep,list'),
      '',
      '',
      '',
    ]);
  });
});

test("a fallback advisor's lower cap counts and binds automatic reviews alone", async () => {
  const scratch = useScratch();
  const kit = kitIn(scratch);
  const settings = { ...defaultSettings, 'budget.fallback.calls': 1 };
  const reserve = (automatic) =>
    reserveCall(kit, settings, { mode: 'review', model: 'm', fallback: true, automatic });
  await reserve(false);
  await reserve(true);
  await expect(reserve(true)).rejects.toMatchObject({ code: 'budget_fallback' });
  await reserve(false);
  expect(totalSpend(await readDaySpend(kit)).calls).toBe(3);
});

test('the first call of a day deletes state that is past its age', async () => {
  const { ask, scratch } = await setUp();
  const state = join(scratch.advisorHome, 'state');
  const ages = {
    'consults/old': 4,
    'consults/new': 2,
    'spend-runs/old': 91,
    'spend-runs/new': 89,
    'spend-days/old': 400,
  };
  for (const [name, days] of Object.entries(ages)) {
    writeFiles(state, { [name]: '{}' });
    const written = new Date(Date.now() - days * 1440 * minute);
    utimesSync(join(state, name), written, written);
  }
  await ask();
  expect(Object.keys(ages).filter((name) => existsSync(join(state, name)))).toEqual([
    'consults/new',
    'spend-runs/new',
  ]);
  expect(readdirSync(join(state, 'spend-days'))).toHaveLength(1);
});
