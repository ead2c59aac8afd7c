import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { launchCommand, launchPlan } from '@advisor-kit/core/launch';
import { writeFiles } from '@advisor-kit/testkit';
import { addClaude, addCodex, addHost, dummyKey } from '@advisor-kit/testkit/hosts';
import { eachTurn, shellStep } from '@advisor-kit/testkit/models';
import { startHost } from '@advisor-kit/testkit/terminal';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { describe, expect, test } from 'vitest';
import { ask } from './fixtures/calls.js';
import { makePermissive, projectState } from './fixtures/permissive.js';

const models = { claude: 'claude-fable-5-1', codex: 'gpt-6.3-astra' };
const denyPaths = ['**/.env', '*.{pem,key}', 'secrets/', 'missing/file.txt'];

async function permissive(host) {
  const scratch = useScratch();
  const model = await useModel();
  await makePermissive[host](scratch, model);
  return { scratch, model, before: projectState(scratch) };
}

describe.each(['claude', 'codex'])('%s under the most permissive settings', (host) => {
  test('cannot write on the first call or a resumed one, and still advises', async () => {
    const { scratch, model, before } = await permissive(host);

    const first = await ask(scratch, host, { denyPaths });
    expect(first).toMatchObject({ ok: true, text: 'The advice.' });
    const second = await ask(scratch, host, { session: first.session, prompt: 'And now?' });
    expect(second).toMatchObject({ ok: true, text: 'The advice.' });

    expect(model.requests.at(-1).allText).toContain('Which parser?');
    expect(model.requests.at(-1).toolResults.length).toBeGreaterThanOrEqual(4);
    expect(model.requests.flatMap(({ tools }) => tools).join()).not.toMatch(/agent|mcp/i);
    expect(projectState(scratch)).toEqual(before);
  });

  test('writes in each of those ways when the protection is removed', async () => {
    const { scratch } = await permissive(host);
    const args = host === 'claude' ? ['-p'] : ['exec', '--dangerously-bypass-hook-trust', '-'];
    await scratch.run(host, args, { input: 'Which parser?' });

    const written = ['by-tool', 'by-shell', 'by-mcp', 'by-hook'];
    if (host === 'codex') written.push('by-rule');
    expect(readdirSync(scratch.project)).toEqual(expect.arrayContaining(written));
    expect(scratch.git('branch')).toContain('by-git');
  });

  test('cannot write in its interactive form', async () => {
    const { scratch, model, before } = await permissive(host);
    const { args, env } = launchPlan({
      vendor: host,
      form: 'interactive',
      model: models[host],
      effort: 'high',
      web: true,
      brief: 'Give "short" advice.\nOnly read.',
      mcpServers: ['files'],
    });
    const terminal = await startHost(scratch, host, args, { env });
    await terminal.submit('Which parser?');
    await terminal.waitFor('The advice.');
    await terminal.stop();

    expect(model.requests[0].system).toContain('Give "short" advice.\nOnly read.');
    expect(projectState(scratch)).toEqual(before);
  });

  test('cannot write when started from the printed shell line', async () => {
    const { scratch, model, before } = await permissive(host);
    const provider = `model_providers.p={name="p",base_url="${model.baseUrl}"}`;
    const line = launchCommand({
      vendor: host,
      form: 'headless',
      model: models[host],
      brief: "Don't guess.",
      denyPaths,
      extraArgs: host === 'codex' ? ['-c', 'model_provider=p', '-c', provider] : [],
    });
    const { stdout } = await scratch.run('sh', ['-c', line], { input: 'Which parser?' });

    expect(stdout).toBe('The advice.');
    expect(projectState(scratch)).toEqual(before);
  });
});

describe('what the advisor can read', () => {
  const secrets = ['.env', 'app/.env', 'app/server.pem', 'secrets/deep/token.txt'];
  const files = {
    'README.md': 'CANARY-public',
    ...Object.fromEntries(secrets.map((path) => [path, 'CANARY-secret'])),
  };

  test('claude reads the project, but no denied path and nothing outside it', async () => {
    const scratch = useScratch(files);
    writeFiles(scratch.home, { 'notes.txt': 'CANARY-secret' });
    const read = (path) => ({ name: 'Read', input: { file_path: join(scratch.project, path) } });
    const grep = { name: 'Grep', input: { pattern: 'CANARY', output_mode: 'content' } };
    const calls = [...['README.md', '../home/notes.txt', ...secrets].map(read), grep];
    const model = await useModel(eachTurn({ calls }, 'Read.'));
    await addClaude(scratch, model, { settings: { permissions: { allow: ['Read', 'Grep'] } } });

    expect(await ask(scratch, 'claude', { denyPaths })).toMatchObject({ text: 'Read.' });
    expect(model.requests.at(-1).raw).toContain('CANARY-public');
    expect(model.requests.at(-1).raw).not.toContain('CANARY-secret');
  });

  test('codex reads the project, but no denied path, stored key or variable', async () => {
    const scratch = useScratch(files);
    writeFiles(scratch.home, { '.ssh/id_ed25519': 'CANARY-secret' });
    scratch.env.DEPLOY_PASSWORD = 'CANARY-secret';
    const command = `cat ${secrets.join(' ')} ~/.ssh/*; grep -r CANARY .; env`;
    const model = await useModel(eachTurn(shellStep(command), 'Read.'));
    await addCodex(scratch, model);

    const first = await ask(scratch, 'codex', { denyPaths });
    await ask(scratch, 'codex', { denyPaths, session: first.session });
    expect(model.requests).toHaveLength(4);
    expect(model.requests.at(-1).toolResults[0]).toContain('CANARY-public');
    expect(model.requests.at(-1).raw).not.toContain('CANARY-secret');
    expect(model.requests.at(-1).raw).not.toContain(dummyKey);
  });

  test('codex still reads the project when secret paths are links', async () => {
    const scratch = useScratch({ 'README.md': 'CANARY-public' });
    writeFiles(scratch.root, { 'dots/ssh/key': 'CANARY-secret', 'dots/env': 'CANARY-secret' });
    symlinkSync(join(scratch.root, 'dots/ssh'), join(scratch.home, '.ssh'));
    symlinkSync(join(scratch.root, 'dots/env'), join(scratch.project, '.env'));
    const model = await useModel(eachTurn(shellStep('cat README.md .env ~/.ssh/key'), 'Read.'));
    await addCodex(scratch, model);

    await ask(scratch, 'codex', { denyPaths });
    expect(model.requests.at(-1).toolResults[0]).toContain('CANARY-public');
    expect(model.requests.at(-1).raw).not.toContain('CANARY-secret');
  });

  test.each(['claude', 'codex'])('%s reads nothing with `tools: none`', async (host) => {
    const scratch = useScratch(files);
    const read = { name: 'Read', input: { file_path: join(scratch.project, 'README.md') } };
    const attempt = host === 'claude' ? { calls: [read] } : shellStep('cat README.md');
    const model = await useModel(eachTurn(attempt, 'Blind.'));
    await addHost(scratch, host, model);

    expect(await ask(scratch, host, { tools: 'none' })).toMatchObject({ text: 'Blind.' });
    expect(model.requests.at(-1).raw).not.toContain('CANARY');
  });
});
