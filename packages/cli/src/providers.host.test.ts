// The real programs, under the accounts that users really have.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '@advisor-kit/testkit';
import { addClaude, addCodex, addProgram } from '@advisor-kit/testkit/hosts';
import { startTerminal } from '@advisor-kit/testkit/terminal';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';

const claudeAiOauth = {
  accessToken: 'dummy-plan',
  refreshToken: 'dummy',
  expiresAt: 4e12,
  scopes: ['user:inference'],
  subscriptionType: 'max',
};

async function subscriber(script, options) {
  const scratch = useScratch();
  const model = await useModel(script);
  await addClaude(scratch, model, { login: 'none', ...options });
  writeFiles(scratch.home, { '.claude/.credentials.json': JSON.stringify({ claudeAiOauth }) });
  return { scratch, model };
}

const doctorOn = async (scratch, via, ...flags) => {
  const { checks } = (await scratch.advisorJson(['doctor', ...flags])).json;
  return checks
    .filter(({ subject }) => subject === `backend ${via}`)
    .map((it) => `${it.state} ${it.name}: ${it.detail} ${it.fix ?? ''}`)
    .join('\n');
};

test('one subscription, a declined key and a logged-out Codex: the plan pays, and nothing nags', async () => {
  const key = 'sk-ant-dummy-key-that-the-user-declined';
  const state = { customApiKeyResponses: { approved: [], rejected: [key.slice(-20)] } };
  const { scratch, model } = await subscriber(
    () => ({ text: 'Keep it.', usage: { input: 500_000 } }),
    { state, settings: { env: { ANTHROPIC_API_KEY: key } } },
  );
  await addProgram(scratch, 'codex');
  scratch.configure('budget.day.dollars: 0.5');

  const first = await scratch.advisor(['consult', 'Keep it?']);
  expect(first.stderr).toMatch(/^Codex is not logged in, so Claude Code advises/);
  expect(first.stdout).toMatch(/on your subscription \(list price \$\d+\.\d\d\)$/);
  expect(await scratch.advisor(['consult', 'Really?'])).toMatchObject({ exitCode: 0, stderr: '' });
  expect(
    model.requests.map(({ headers }) => [headers.authorization, headers['x-api-key']]),
  ).toEqual(Array(2).fill(['Bearer dummy-plan', undefined]));

  const lead = await scratch.advisor([
    'lead',
    'start',
    '--goal',
    'Ship',
    '--session',
    'one',
    '--worker-model',
    'opus',
  ]);
  expect(lead.stdout).toMatch(
    /all modes: 300 calls.*your Claude subscription.*Codex is not logged in/s,
  );
  expect(await doctorOn(scratch, 'claude', '--live')).toMatch(
    /you declined it.*claude-fable.* at http:.*payer: your Claude subscription.*ok live call/s,
  );
  expect(await doctorOn(scratch, 'codex')).toContain('warn login: not logged in');

  const terminal = startTerminal(scratch, ['sh', '-c', 'advisor consult "And now?"; sleep 60']);
  await terminal.waitFor('on your subscription');
  expect(await terminal.capture()).toMatch(/^Keep it\./);
});

test("a limit on one model steps down, and leaves the account's others open", async () => {
  const headers = {
    'retry-after': '9000',
    'anthropic-ratelimit-unified-status': 'rejected',
    'anthropic-ratelimit-unified-representative-claim': 'seven_day_overage_included',
    'anthropic-ratelimit-unified-reset': String(Math.floor(Date.now() / 1000) + 9000),
  };
  const { scratch, model } = await subscriber((request) =>
    request.model.includes('fable') ? { error: { status: 429, headers } } : 'Keep it.',
  );
  const consult = (...flags) => scratch.advisor(['consult', 'Keep it?', ...flags]);

  expect(await consult()).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('opus stands in'),
  });
  expect(await consult()).toMatchObject({ exitCode: 0, stderr: '' });
  expect((await consult('--model', 'sonnet')).exitCode).toBe(0);
  expect((await consult('--model', 'fable')).stderr).toContain('usage limit');
  expect(model.requests.map((it) => it.model.split('-')[1]).join()).toBe('fable,opus,opus,sonnet');
});

test('each program asks its own provider for the model that it serves', async () => {
  const scratch = useScratch();
  const model = await useModel((request) =>
    request.model === 'house-model' ? 'Yes.' : { error: { status: 404 } },
  );
  await addCodex(scratch, model, { model: 'house-model' });
  await addClaude(scratch, model, { settings: { env: { ANTHROPIC_MODEL: 'house-model' } } });
  for (const via of ['codex', 'claude']) {
    expect((await scratch.advisorJson(['consult', 'Ready?', '--via', via])).json).toMatchObject({
      advice: 'Yes.',
      usage: { model: 'house-model', costUsd: null },
    });
  }

  await scratch.advisor(['install', 'codex', '--yes']);
  expect(readFileSync(join(scratch.home, '.codex/config.toml'), 'utf8')).toMatch(
    /CLIENT_CERT.*BEDROCK_BASE_URL.*VERTEX_BASE_URL.*USE_FOUNDRY/s,
  );
});

test('a token that only the shell has is named by doctor and by the error', async () => {
  const scratch = useScratch();
  await addClaude(scratch, await useModel(), { login: 'none' });
  const cure = /CLAUDE_CODE_OAUTH_TOKEN.*settings\.json/s;
  expect((await scratch.advisor(['consult', 'Ready?'])).stderr).toMatch(cure);
  scratch.env.CLAUDE_CODE_OAUTH_TOKEN = 'dummy';
  expect(await doctorOn(scratch, 'claude')).toMatch(cure);
});
