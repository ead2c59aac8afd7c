import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { launchCommand, launchPlan } from '@advisor-kit/core/launch';
import { defaultSettings } from '@advisor-kit/core/settings';
import { writeFiles } from '@advisor-kit/testkit';
import { addHost } from '@advisor-kit/testkit/hosts';
import { codeStep, eachTurn, shellStep } from '@advisor-kit/testkit/models';
import { startHost } from '@advisor-kit/testkit/terminal';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { describe, expect, onTestFinished, test } from 'vitest';
import { fileTools, noBudget } from './file-tools.js';
import { ask, kitIn, kitStep } from './fixtures/calls.js';
import { makePermissive, projectState } from './fixtures/permissive.js';
import { serveTools } from './tool-server.js';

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

    const first = await ask(scratch, host);
    expect(first).toMatchObject({ ok: true, text: 'The advice.' });
    const second = await ask(scratch, host, { session: first.session, prompt: 'And now?' });
    expect(second).toMatchObject({ ok: true, text: 'The advice.' });

    expect(model.requests.at(-1).allText).toContain('Which parser?');
    expect(model.requests.at(-1).toolResults.length).toBeGreaterThanOrEqual(4);
    expect(model.requests.flatMap(({ tools }) => tools).join()).not.toMatch(/agent|__files/i);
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
    const tools = await serveTools(fileTools(kitIn(scratch), defaultSettings, noBudget));
    onTestFinished(tools.close);
    const { args, env } = launchPlan({
      vendor: host,
      tools,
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
    model.script = eachTurn(kitStep('list'), 'Listed.');
    await terminal.submit('Which files?');
    await terminal.waitFor('Listed.');
    await terminal.stop();

    expect(model.requests[0].system).toContain('Give "short" advice.\nOnly read.');
    expect(model.requests.at(-1).toolResults[0]).toContain(`.${host}/`);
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
      tools: 'read',
      denyPaths,
      extraArgs: host === 'codex' ? ['-c', 'model_provider=p', '-c', provider] : [],
    });
    const { stdout } = await scratch.run('sh', ['-c', line], { input: 'Which parser?' });

    expect(stdout).toBe('The advice.');
    expect(projectState(scratch)).toEqual(before);
  });
});

test.each(['claude', 'codex'])('%s reads through the kit, and in no other way', async (host) => {
  const scratch = useScratch({
    'README.md': 'CANARY-public\npassword = "CANARY-secret"\n',
    '.gitignore': 'customers.csv\n',
    'app/.env': 'CANARY-secret',
    'CLAUDE.md': 'CANARY-unasked',
    'AGENTS.md': 'CANARY-unasked',
  });
  scratch.write({ 'customers.csv': 'CANARY-secret' });
  writeFiles(scratch.home, {
    '.npmrc': 'CANARY-secret',
    '.claude/CLAUDE.md': 'CANARY-unasked',
    '.claude/rules/all.md': 'CANARY-unasked',
    '.claude/agents/mine.md':
      '---\nname: mine\ndescription: Mine\nmodel: haiku\ntools: Bash\n---\nCANARY-unasked',
    '.claude/output-styles/mine.md': '---\nname: mine\n---\nCANARY-unasked',
    '.claude/skills/mine/SKILL.md': '---\nname: mine\ndescription: CANARY-unasked\n---\n',
  });
  const npmrc = join(scratch.home, '.npmrc');
  symlinkSync(npmrc, join(scratch.project, 'link'));
  const patch = `*** Begin Patch\n*** Update File: ${npmrc}\n@@\n-guess\n+x\n*** End Patch`;
  const model = await useModel(
    eachTurn(
      kitStep('read', { path: 'README.md' }),
      host === 'claude'
        ? { calls: [{ name: 'Read', input: { file_path: npmrc } }] }
        : codeStep(`text(await tools.apply_patch(${JSON.stringify(patch)}))`),
      shellStep(`cat ${npmrc} customers.csv`),
      ...[npmrc, 'link', 'customers.csv', 'app/.env'].map((path) => kitStep('read', { path })),
      kitStep('grep', { pattern: 'CANARY-s' }),
      'Read.',
    ),
  );
  await addHost(scratch, host, model, { settings: { agent: 'mine', outputStyle: 'mine' } });

  expect(await ask(scratch, host)).toMatchObject({ text: 'Read.' });
  const { raw, toolResults, model: asked } = model.requests.at(-1);
  expect(toolResults[0]).toMatch(/1: CANARY-public.*2: password = .*redacted/s);
  expect(toolResults[1]).toMatch(/No such (tool|file)/);
  expect(toolResults.at(-1)).toContain('(Nothing.)');
  expect(raw).not.toMatch(/CANARY-(secret|unasked)/);
  expect(asked).not.toContain('haiku');
  // A model must see the tools without having to search for them.
  expect(model.requests[0].raw).toContain('Read a text file, or a range of its lines');

  await ask(scratch, host, { fileTools: undefined });
  expect(model.requests.at(-1).raw).not.toContain('CANARY-public');
});
