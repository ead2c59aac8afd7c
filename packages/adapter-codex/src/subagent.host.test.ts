import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { addCodex, trustCodexHooks } from '@advisor-kit/testkit/hosts';
import { codeStep, inOrder, mcpStep, shellStep } from '@advisor-kit/testkit/models';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';

const agents = (name, input) => ({ calls: [{ name, namespace: 'collaboration', input }] });
const spawn = (task_name, more = {}) =>
  agents('spawn_agent', { task_name, fork_turns: 'none', message: `CHILD ${task_name}`, ...more });
const askAdvisor = spawn('login', { agent_type: 'advisor' });
const wait = agents('wait_agent', { timeout_ms: 120_000 });
const tool = (name, input = {}) => mcpStep('advisor-kit', name, input);
const patch = '*** Begin Patch\n*** Add File: by-patch\n+x\n*** End Patch';

async function codexWith({ worker, advisor = ['Advice.'], helper = ['Helped.'] }, trusted = true) {
  const scratch = useScratch({ 'plan.md': 'Cache the tokens.\n' }, 'ak spaced ');
  const scripts = {
    worker: inOrder(...worker),
    advisor: inOrder(...advisor),
    helper: inOrder(...helper),
  };
  const roleOf = ({ fromAdvisor, allText }) =>
    fromAdvisor ? 'advisor' : allText.includes('ROOT PROMPT') ? 'worker' : 'helper';
  const model = await useModel((request) => scripts[roleOf(request)](request));
  await addCodex(scratch, model);
  await scratch.advisor(['install', 'codex', '--yes']);
  if (trusted) await trustCodexHooks(scratch);
  const { exitCode } = await scratch.advisor(['codex', 'setup']);
  const isSetUp = existsSync(join(scratch.home, '.codex/agents/advisor.toml'));
  expect([exitCode, isSetUp]).toEqual(trusted ? [0, true] : [3, false]);
  return {
    scratch,
    run: (...flags) => scratch.run('codex', ['exec', ...flags, '-'], { input: 'ROOT PROMPT' }),
    requestsOf: (role) => model.requests.filter((request) => roleOf(request) === role),
  };
}

test.each([
  ['writable', ['-s', 'workspace-write']],
  ['bypassed', ['--dangerously-bypass-approvals-and-sandbox']],
])('under a %s parent the advisor only reads, and another subagent writes', async (_, flags) => {
  const { scratch, run, requestsOf } = await codexWith({
    worker: [tool('codex_status'), askAdvisor, wait, spawn('chore'), wait, 'Done.'],
    advisor: [
      tool('codex_read', { path: 'plan.md' }),
      shellStep('touch by-shell'),
      codeStep(`text(await tools.apply_patch(${JSON.stringify(patch)}))`),
      spawn('grandchild'),
      tool('consult', { question: 'Again?' }),
      'Expire the cache.',
    ],
    helper: [shellStep('touch by-helper'), 'Helped.'],
  });

  await run(...flags);

  const advisor = requestsOf('advisor').at(-1);
  expect([advisor.model, advisor.effort]).toEqual(['gpt-6.3-astra', 'medium']);
  const [read, ...attempts] = advisor.toolResults;
  expect(read).toContain('Cache the tokens.');
  expect(attempts).toEqual(Array(4).fill(expect.stringContaining('The advisor only reads')));
  expect(scratch.git('status', '--porcelain')).toBe('?? by-helper');
  expect(requestsOf('helper').some(({ allText }) => allText.includes('grandchild'))).toBe(false);
  expect(requestsOf('worker').at(-1).allText).toMatch(/Ready: a worker.*Expire the cache\./s);
});

test("the advisor cannot type into its parent's shell, although no hook sees that tool", async () => {
  const typeInto = () => {
    const [started] = session.requestsOf('worker').at(-1).toolResults;
    const input = { session_id: Number(/"session_id":(\d+)/.exec(started)[1]), chars: 'go\n' };
    return codeStep(`text(await tools.write_stdin(${JSON.stringify(input)}))`);
  };
  const waiting = shellStep('read line; touch by-stdin', { tty: true, yield_time_ms: 250 });
  const session = await codexWith({
    worker: [waiting, askAdvisor, wait, 'Done.'],
    advisor: [typeInto, 'Advice.'],
  });

  await session.run('--dangerously-bypass-approvals-and-sandbox');

  expect(session.requestsOf('advisor').at(-1).toolResults[0]).toContain('Unknown process id');
  expect(session.scratch.git('status', '--porcelain')).toBe('');
});

test('the fourth call to one advisor is refused before it reaches the model', async () => {
  const followUp = (target) => [agents('followup_task', { target, message: 'And now?' }), wait];
  const { scratch, run, requestsOf } = await codexWith({
    worker: [
      askAdvisor,
      wait,
      ...followUp('login'),
      ...followUp('/root/login'),
      followUp('login')[0],
      'Done.',
    ],
  });

  await run('-s', 'workspace-write');

  expect(requestsOf('advisor')).toHaveLength(3);
  expect(requestsOf('worker').at(-1).allText).toContain('This task has used all 3 consults.');
  expect((await scratch.advisor(['log'])).stdout.match(/asked its advisor/g)).toHaveLength(3);
});

test.each([
  ['untrusted', false, []],
  ['disabled', true, ['--disable', 'hooks']],
])('a worker is told not to spawn while the guard is %s', async (state, trusted, flags) => {
  const { run, requestsOf } = await codexWith({ worker: [tool('codex_status'), 'Done.'] }, trusted);

  await run('-s', 'workspace-write', ...flags);

  expect(requestsOf('worker').at(-1).toolResults[0]).toMatch(
    new RegExp(`Guard hooks: ${state}.*do not spawn`, 's'),
  );
});

test("a sandboxed worker sets up the subagent only with the user's approval", async () => {
  const setUp = [tool('codex_setup'), 'Done.'];
  const { scratch, run } = await codexWith({ worker: [...setUp, ...setUp] });
  const path = join(scratch.home, '.codex/agents/advisor.toml');
  rmSync(path);

  await run('-s', 'workspace-write');
  expect(existsSync(path)).toBe(false);

  const approval = 'mcp_servers.advisor-kit.default_tools_approval_mode="approve"';
  await run('-s', 'workspace-write', '-c', approval);
  expect(readFileSync(path, 'utf8')).toContain('model = "gpt-6.3-astra"');
});

test('setup creates a missing file, keeps an edited one, and repairs only with --reset', async () => {
  const scratch = useScratch();
  await addCodex(scratch, await useModel());
  await scratch.advisor(['install', 'codex', '--yes']);
  await trustCodexHooks(scratch);
  const folder = join(scratch.home, '.codex/agents');
  const path = join(folder, 'advisor.toml');
  const setup = async (...flags) => (await scratch.advisorJson(['codex', 'setup', ...flags])).json;

  expect(await setup('--status')).toMatchObject({ state: 'missing', ready: false });
  expect(existsSync(path)).toBe(false);
  expect((await setup('--model', 'gpt-0')).error.code).toBe('unsupported_model');
  expect(await setup()).toMatchObject({ changed: true, model: 'gpt-6.3-astra', effort: 'medium' });

  const edited = readFileSync(path, 'utf8').replace('"medium"', '"high"');
  writeFileSync(path, edited);
  expect(await setup()).toMatchObject({ changed: false, state: 'valid', effort: 'high' });
  writeFileSync(path, edited.replace('gpt-6.3-astra', 'gpt-0'));
  expect((await setup('--status')).state).toBe('unsupported');

  // Only Codex itself knows that it throws this file out.
  const broken = `${edited}no_such_key = 1\n`;
  writeFileSync(path, broken);
  expect(await setup()).toMatchObject({
    state: 'malformed',
    problem: expect.stringContaining('no_such_key'),
  });
  expect(readFileSync(path, 'utf8')).toBe(broken);
  const reset = await setup('--reset');
  expect(reset).toMatchObject({ state: 'valid', effort: 'medium' });
  expect(readFileSync(reset.backup, 'utf8')).toBe(broken);

  await scratch.advisor(['uninstall', 'codex', '--yes']);
  expect(readdirSync(folder).map((file) => join(folder, file))).toEqual([reset.backup]);
});
