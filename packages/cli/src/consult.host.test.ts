import { join } from 'node:path';
import { processesIn, repositoryRoot, waitFor } from '@advisor-kit/testkit';
import { addCodex, addHost, addProgram } from '@advisor-kit/testkit/hosts';
import { byRole, eachTurn, mcpStep, shellStep } from '@advisor-kit/testkit/models';
import { startTerminal } from '@advisor-kit/testkit/terminal';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { describe, expect, test } from 'vitest';

const question = 'Should the parser be recursive?';

async function setUp(host, script) {
  const scratch = useScratch({ 'README.md': 'hello\n', '.env': 'PLAIN=CANARY\n' });
  const model = await useModel(script);
  await addHost(scratch, host, model);
  return { scratch, model };
}

describe.each([
  ['claude', 10_000],
  ['codex', 20_000],
])('advisor consult --via %s', (host, maxBytes) => {
  const consult = ['consult', question, '--via', host];

  test(`asks a one-line question in at most ${maxBytes} bytes`, async () => {
    const { scratch, model } = await setUp(host, () => 'Yes, keep it recursive.');
    const { json } = await scratch.advisorJson([...consult, '--task', 'parser']);

    expect(json.advice).toContain('Yes, keep it recursive.');
    expect(model.requests[0]).toMatchObject({ fromAdvisor: true });
    expect(model.requests[0].userText).toContain(question);
    expect(model.requests[0].bytes).toBeLessThanOrEqual(maxBytes);
  });

  test('keeps .env from the advisor by default', async () => {
    const { scratch, model } = await setUp(host);
    const read = (path) => mcpStep('advisor_files', 'read', { path });
    model.script = eachTurn(read('README.md'), read('.env'), 'Yes.');
    await scratch.advisorJson(consult);

    expect(model.requests.at(-1).toolResults.join()).toContain('hello');
    expect(model.requests.at(-1).raw).not.toContain('CANARY');
  });

  test('shows progress on a terminal, and leaves no process after Ctrl-C', async () => {
    const { scratch, model } = await setUp(host, () => ({ hang: true }));
    const terminal = startTerminal(scratch, ['advisor', ...consult]);
    await waitFor(() => model.requests.length > 0);
    await terminal.waitFor(new RegExp(`\\d+ s +Asking \\S+ through ${host}`));
    terminal.keys('C-c');
    await waitFor(terminal.exited);

    await waitFor(() => processesIn(scratch).every(({ command }) => command.includes('tmux')));
    expect(model.requests).toHaveLength(1);
  });

  test('leaves no process when it is killed, and the task can go on', async () => {
    const list = mcpStep('advisor_files', 'list');
    const { scratch, model } = await setUp(host, eachTurn(list, { hang: true }));
    const owner = scratch.advisor([...consult, '--task', 'parser']);
    await waitFor(() => model.requests.length > 1);
    owner.kill('SIGKILL');

    await waitFor(() => processesIn(scratch).length === 0);
    model.script = () => 'Yes.';
    const { json } = await scratch.advisorJson([...consult, '--task', 'parser']);
    expect(json.advice).toContain('Yes.');
  });

  test('loads the built skill after the `skills` installer has added it', async () => {
    const { scratch, model } = await setUp(host);
    await addProgram(scratch, 'skills');
    const source = join(repositoryRoot, 'skills');
    const added = await scratch.run('skills', ['add', source, '-a', 'claude-code', 'codex', '-y']);
    expect(added.exitCode, added.stdout + added.stderr).toBe(0);

    const [args, sign] = host === 'claude' ? [['-p'], '/'] : [['exec', '-'], '$'];
    await scratch.run(host, args, { input: 'Hello' });
    await scratch.run(host, args, { input: `${sign}executor-advisor plan the parser` });

    const [plain, invoked] = model.requests;
    expect(plain.allText).toContain('executor-advisor');
    expect(plain.allText).not.toContain('advisor consult');
    expect(invoked.allText).toContain('advisor consult');
  });
});

test('a Claude Code worker consults Codex from its shell', async () => {
  const worker = eachTurn(shellStep(`advisor consult '${question}'`), 'Done.');
  const { scratch, model } = await setUp('claude', byRole({ worker, advisor: 'Keep it so.' }));
  await addCodex(scratch, model);
  await scratch.run('claude', ['-p', '--allowedTools', 'Bash'], { input: 'Write the parser' });

  expect(model.requests.find(({ fromAdvisor }) => fromAdvisor).protocol).toBe('responses');
  expect(model.requests.at(-1).toolResults[0]).toContain('Keep it so.');
});

test('a sandboxed Codex worker is pointed to the MCP tool', async () => {
  const worker = eachTurn(shellStep(`advisor consult '${question}'`), 'Done.');
  const { scratch, model } = await setUp('codex', worker);
  await scratch.run('codex', ['exec', '-s', 'workspace-write', '-'], { input: 'Write the parser' });

  expect(model.requests.at(-1).toolResults[0]).toMatch(/sandbox.*MCP tool/s);
});
