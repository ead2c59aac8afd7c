import { existsSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { addClaude, addCodex } from '@advisor-kit/testkit/hosts';
import { eachTurn, mcpStep } from '@advisor-kit/testkit/models';
import { startTerminal } from '@advisor-kit/testkit/terminal';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';

const question = { question: 'Is the plan sound?', task: 'login', file: ['plan.md'] };

async function bothHosts(scripts, codexOptions = {}) {
  const scratch = useScratch({ 'plan.md': 'Cache the tokens.\n' }, "ak it's ");
  const claude = await useModel(scripts.claude);
  const codex = await useModel(scripts.codex);
  await addClaude(scratch, claude);
  await addCodex(scratch, codex, codexOptions);
  return { scratch, claude, codex };
}

const stateOf = (report, subject, name) =>
  report.checks.find((it) => it.subject === subject && it.name === name)?.state;

test('a sandboxed Codex worker consults a Claude advisor after one install', async () => {
  const { scratch, claude, codex } = await bothHosts({
    claude: () => 'Expire the cache.',
    codex: eachTurn(mcpStep('advisor-kit', 'consult', question), 'Done.'),
  });
  renameSync(join(scratch.home, '.codex'), join(scratch.root, 'codex home'));
  scratch.env.CODEX_HOME = join(scratch.root, 'codex home');
  scratch.env.ADVISOR_HOME = join(scratch.root, 'kit home');
  expect((await scratch.advisor(['install', '--yes'])).exitCode).toBe(0);
  expect(claude.requests).toHaveLength(0);

  await scratch.run('codex', ['exec', '-s', 'workspace-write', '-'], { input: 'Ask the advisor' });

  expect(codex.requests[0].allText).toContain('executor-advisor');
  expect(codex.requests.at(-1).toolResults[0]).toMatch(/\[advisor\].*Expire the cache\./s);
  expect(claude.requests).toHaveLength(1);
  expect(claude.requests[0].allText).toContain('Cache the tokens.');
  expect((await scratch.advisor(['log'])).stdout).toContain('Is the plan sound?');
});

test('a Claude Code worker consults a Codex advisor after one install', async () => {
  const { scratch, claude, codex } = await bothHosts({
    claude: eachTurn(mcpStep('plugin_advisor-kit_advisor-kit', 'consult', question), 'Done.'),
    codex: () => 'Expire the cache.',
  });
  renameSync(join(scratch.home, '.claude'), join(scratch.root, 'claude home'));
  scratch.env.CLAUDE_CONFIG_DIR = join(scratch.root, 'claude home');
  await scratch.advisor(['install', '--yes']);

  await scratch.run('claude', ['-p'], { input: 'Ask the advisor' });

  expect(claude.requests[0].raw).toContain('advisor-kit:executor-advisor');
  expect(claude.requests.at(-1).toolResults[0]).toMatch(/\[advisor\].*Expire the cache\./s);
  expect(codex.requests).toHaveLength(1);
  expect(codex.requests[0].allText).toContain('Cache the tokens.');
  const plugin = join(scratch.env.CLAUDE_CONFIG_DIR, 'skills/advisor-kit');
  expect((await scratch.run('claude', ['plugin', 'validate', '--strict', plugin])).exitCode).toBe(
    0,
  );
});

test("a provider's key reaches the advisor by name, and is written nowhere", async () => {
  const script = eachTurn(
    mcpStep('advisor-kit', 'consult', { ...question, via: 'codex' }),
    'Done.',
  );
  const { scratch, codex } = await bothHosts(
    { codex: (request) => (request.fromAdvisor ? 'Expire the cache.' : script(request)) },
    { provider: 'env_key = "TEAM_KEY"' },
  );
  scratch.env.TEAM_KEY = 'canary-value';
  await scratch.advisor(['install', '--yes']);

  await scratch.run('codex', ['exec', '-s', 'read-only', '-'], { input: 'Ask the advisor' });

  const call = codex.requests.find((request) => request.fromAdvisor);
  expect(call.headers.authorization).toBe('Bearer canary-value');
  const places = [scratch.advisorHome, join(scratch.home, '.codex/config.toml')];
  expect((await scratch.run('grep', ['-rl', 'canary-value', ...places])).stdout).toBe('');
});

test("doctor follows Codex's trust step, and calls a model only when asked", async () => {
  const { scratch, claude, codex } = await bothHosts({ claude: () => 'OK', codex: () => 'OK' });
  await scratch.advisor(['install', '--yes']);
  const before = await scratch.advisorJson(['doctor']);
  expect(before.exitCode).toBe(1);
  expect(before.json.checks.filter(({ state }) => state === 'fail')).toMatchObject([
    { subject: 'host codex', name: 'hooks', fix: expect.stringContaining('trust the hooks') },
  ]);

  const terminal = startTerminal(scratch, ['codex', '--no-daemon']);
  await terminal.waitFor('Trust all');
  terminal.keys('2');
  await terminal.waitFor(/› 2\. Trust all|Ask Codex/);
  terminal.keys('Enter');
  await terminal.waitFor('Ask Codex to do anything');
  await expect
    .poll(() => readFileSync(join(scratch.home, '.codex/config.toml'), 'utf8'), { timeout: 60_000 })
    .toContain('trusted_hash');
  await terminal.stop();

  // Installing again, with other settings, must not cost the trust.
  scratch.configure('consult:\n  timeoutSeconds: 200\n');
  expect((await scratch.advisor(['install', '--yes'])).stdout).toContain('SKILL.md');
  const after = await scratch.advisorJson(['doctor']);
  expect(after.json.checks.filter(({ state }) => state !== 'ok')).toEqual([]);
  expect([...claude.requests, ...codex.requests]).toEqual([]);

  const live = (await scratch.advisorJson(['doctor', '--live'])).json;
  expect(stateOf(live, 'backend claude', 'live call')).toBe('ok');
  expect(stateOf(live, 'backend codex', 'live call')).toBe('ok');
  expect([claude.requests.length, codex.requests.length]).toEqual([1, 1]);
});

test('in a terminal, install shows the edits and acts only on a yes', async () => {
  const scratch = useScratch();
  const answer = async (...keys) => {
    const terminal = startTerminal(scratch, ['advisor', 'install', 'codex']);
    await terminal.waitFor(/\+ mcp_servers\.advisor-kit\s+Make these changes\?/);
    terminal.keys(...keys);
    await terminal.waitFor(/Nothing was changed|Changed \d+ files/);
    await terminal.stop();
    return existsSync(join(scratch.home, '.codex'));
  };
  for (const key of ['Enter', 'C-c', 'C-d']) expect(await answer(key)).toBe(false);
  expect(await answer('y', 'Enter')).toBe(true);
});
