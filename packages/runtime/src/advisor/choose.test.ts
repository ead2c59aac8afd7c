import { loadVendor, writeFiles } from '@advisor-kit/testkit';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { createKit } from '../system/kit.js';
import { loadSettings } from '../system/settings.js';
import { readDaySpend } from './budget.js';
import { chooseAdvisor, describeTerms, termsOf } from './choose.js';
import { callPaired } from './fixtures/calls.js';
import { captured, fakeHost } from './fixtures/fake-host.js';
import { pairingNotice, recordUsageLimit } from './track-record.js';

async function setUp({ files = {}, env = {}, programs = ['claude', 'codex'], says = {} } = {}) {
  const scratch = useScratch();
  writeFiles(scratch.home, files);
  const recorded = programs.map((name) => fakeHost(scratch, name, says))[0];
  const kit = createKit({ env: { ...scratch.env, ...env }, cwd: scratch.project, loadVendor });
  const settings = await loadSettings(kit);
  const choose = (family, choice) => chooseAdvisor(kit, settings, { worker: { family }, choice });
  const terms = async (family) =>
    describeTerms(await termsOf(kit, settings, await choose(family))).join('\n');
  return { kit, settings, choose, terms, recorded };
}

const house = (model) => ({
  '.codex/config.toml': `model = "${model}"\nmodel_provider = "house"\n[model_providers.house]\nbase_url = "http://house.test/v1"\n`,
});
const gateway = { ANTHROPIC_BASE_URL: 'http://gateway.test', ANTHROPIC_AUTH_TOKEN: 'dummy' };
const plan = { '.claude/.credentials.json': '{}' };

test.each([
  ['house-model', 'claude', { files: house('house-model') }],
  ['gpt-6-astra', 'claude', { files: { '.codex/config.toml': 'model = "gpt-6-luna"' } }],
  ['glm-5', 'gpt', { env: { ...gateway, ANTHROPIC_MODEL: 'glm-5' } }],
  [
    'glm-5',
    'gpt',
    {
      files: {
        '.claude/settings.json': JSON.stringify({
          model: 'sonnet',
          env: { ...gateway, ANTHROPIC_DEFAULT_OPUS_MODEL: 'glm-5' },
        }),
      },
    },
  ],
  [
    'eu.anthropic.claude-sonnet-5',
    'gpt',
    {
      env: {
        CLAUDE_CODE_USE_BEDROCK: '1',
        ANTHROPIC_DEFAULT_SONNET_MODEL: 'eu.anthropic.claude-sonnet-5',
      },
    },
  ],
  ['opus', 'gpt', { env: { CLAUDE_CODE_USE_VERTEX: 'true' } }],
  [
    'claude-fable-5-1[1m]',
    'gpt',
    { env: { CLAUDE_CODE_USE_BEDROCK: '0', ANTHROPIC_MODEL: 'haiku' } },
  ],
])('%s advises a %s worker with the set-up %j', async (model, family, machine) => {
  expect(await (await setUp(machine)).choose(family)).toMatchObject({ model, fallback: false });
});

test("the family is the model's, not the backend's", async () => {
  const { choose } = await setUp({ files: house('anthropic/claude-opus-5-6') });
  expect(await choose('claude')).toMatchObject({
    via: 'codex',
    sameFamily: true,
    reason: expect.stringContaining('own family'),
  });
  expect((await choose(undefined)).reason).toContain('may be of the same family');
  expect(
    await choose('gemini', { model: 'google/gemini-4-pro', baseUrl: 'http://a.test' }),
  ).toMatchObject({ sameFamily: true });
});

test('a vendor that is logged out counts as absent, and the user hears that once', async () => {
  const { kit, choose } = await setUp({
    files: plan,
    says: { stderr: 'Not logged in', last: 'exit 1' },
  });
  const advisor = await choose('claude');

  expect(advisor).toMatchObject({ via: 'claude', fallback: true });
  expect(await pairingNotice(kit, advisor)).toMatch(
    /^Codex is not logged in, so Claude Code advises/,
  );
  expect(await pairingNotice(kit, await choose('claude'))).toBeUndefined();
  expect((await choose('claude', { via: 'codex' })).via).toBe('codex');
});

test('one subscription is no news, and its terms give the cap that applies', async () => {
  const { kit, choose, terms, recorded } = await setUp({ files: plan, programs: ['claude'] });
  expect(await pairingNotice(kit, await choose('claude'))).toBeUndefined();
  expect(await terms('claude')).toMatch(
    /all modes: 300 calls.*Paid by: your Claude subscription.*only 40 .*budget\.fallback\.calls/s,
  );
  expect(recorded('runs')).toBe('');
});

test.each([
  [
    /Paid by: your provider house\nThe dollar caps do not apply: the price of house-model is unknown/,
    house('house-model'),
  ],
  [
    /Paid by: your ChatGPT subscription\n.*only what is billed/,
    { '.codex/auth.json': '{"OPENAI_API_KEY":null,"tokens":{}}' },
  ],
  [
    /300 calls.*\nPaid by: the account of the API key/,
    { '.codex/auth.json': '{"OPENAI_API_KEY":"dummy"}' },
  ],
])('the terms of Codex match %s', async (expected, files) => {
  expect(await (await setUp({ files })).terms('claude')).toMatch(expected);
});

test('pairing steps down past each model with a limit of its own, and then falls back', async () => {
  const { kit, choose } = await setUp({ files: plan });
  const close = (model) =>
    recordUsageLimit(kit, { via: 'claude', model }, undefined, { modelOnly: true });

  await close('fable');
  expect(await choose('gpt')).toMatchObject({
    model: 'opus',
    fallback: false,
    reason: expect.stringMatching(/fable.*limit.*opus stands in/),
  });
  await close('claude-opus-5-6');
  expect((await choose('gpt')).model).toBe('sonnet');
  await close('sonnet');
  expect(await choose('gpt')).toMatchObject({ via: 'codex', fallback: true });
});

test('a refused log-in hands the call to the other vendor', async () => {
  const { kit, settings } = await setUp({
    files: plan,
    says: { stdout: captured('codex/e401.jsonl'), last: 'exit 1' },
  });
  const call = {
    mode: 'review',
    brief: '',
    prompt: '?',
    timeoutMs: 60_000,
    maxToolCalls: 0,
    worker: { family: 'claude' },
  };
  expect((await callPaired(kit, settings, call)).advisor).toMatchObject({
    via: 'claude',
    reason: expect.stringContaining('Codex has refused its log-in'),
  });
});

test('a model that was answered for by a lesser one is passed over, unless it is the only one', async () => {
  const events = [
    {
      type: 'item.completed',
      item: {
        id: '1',
        type: 'error',
        message: 'model rerouted: gpt-7-astra -> gpt-6-luna (Limit)',
      },
    },
    { type: 'item.completed', item: { id: '2', type: 'agent_message', text: 'Yes.' } },
    { type: 'turn.completed', usage: {} },
  ];
  const says = { stdout: events.map((it) => `${JSON.stringify(it)}\n`).join('') };
  const catalog = { models: [{ slug: 'gpt-7-astra' }, { slug: 'gpt-7-sol' }] };
  const call = { mode: 'review', brief: '', prompt: '?', timeoutMs: 60_000, maxToolCalls: 0 };
  for (const [files, next] of [
    [{ '.codex/models_cache.json': JSON.stringify(catalog) }, 'gpt-7-sol'],
    [house('gpt-7-astra'), 'gpt-7-astra'],
  ]) {
    const { kit, settings, choose } = await setUp({ files, says, programs: ['codex'] });
    const warnings = [];
    const warn = (text) => warnings.push(text);
    expect((await callPaired({ ...kit, warn }, settings, call)).advisor.model).toBe('gpt-6-luna');
    expect(warnings).toEqual([expect.stringContaining('gpt-7-astra was asked')]);
    expect((await choose('claude')).model).toBe(next);
    expect(await callPaired({ ...kit, warn }, settings, call)).toMatchObject({ ok: true });
  }
});

test.each(['claude', 'codex'])(
  '%s fails at once when it is not installed, and nothing is spent',
  async (via) => {
    const { kit, settings } = await setUp({ programs: [], env: { PATH: '' } });
    const call = { mode: 'consult', brief: '', prompt: 'Safe?', timeoutMs: 1000, maxToolCalls: 0 };
    expect(await callPaired(kit, settings, { ...call, choice: { via } })).toMatchObject({
      failure: { code: 'not_installed', remedy: expect.stringContaining('npm install -g') },
      usage: { costUsd: 0 },
    });
    expect(await readDaySpend(kit)).toEqual([]);
  },
);
