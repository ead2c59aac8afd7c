import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { listen, realClock, simulate } from '@advisor-kit/herdr-stand-in';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, onTestFinished, test } from 'vitest';

const envelope = '[herdr peer session=default from=w1:p1 to=w2:p1 task=t kind=task]';
const send = (text, ...more) => ['herdr', 'send', text, '--task=t', '--kind=task', ...more];

async function served() {
  const scratch = useScratch();
  const socket = join(scratch.home, '.config/herdr/herdr.sock');
  const simulation = simulate({ clock: realClock, socket, cwd: scratch.project });
  onTestFinished(await listen(simulation.server));
  const { env } = simulation.addAgent('claude').terminal;
  return { ...simulation, scratch, env };
}

test.each([
  [['herdr', 'pair']],
  [['herdr', 'ask', 'Why?']],
  [['herdr', 'verify', envelope]],
  [['herdr', 'inspect', '--pane', 'w1:p1']],
  [send('Hello', '--to=w2:p1')],
])('outside Herdr, %j says so and changes nothing', async (args) => {
  const scratch = useScratch();
  const { json, exitCode } = await scratch.advisorJson(args);
  expect([json.error.code, exitCode]).toEqual(['outside_herdr', 1]);
  expect(existsSync(scratch.advisorHome)).toBe(false);
});

test('inspect reads a saved screen', async () => {
  const scratch = useScratch();
  const file = new URL('fixtures/screens/claude/ghost-suggestion-120.ansi', import.meta.url);
  const args = ['herdr', 'inspect', '--screen', fileURLToPath(file)];
  expect((await scratch.advisorJson([...args, '--agent=claude'])).json).toMatchObject({
    ready: true,
    draft: '',
    suggestion: 'run the tests',
  });
  expect((await scratch.advisor(args)).exitCode).toBe(2);
});

test('two processes that send at once are delivered one after the other', async () => {
  const { scratch, addAgent, env } = await served();
  const { terminal: peer } = addAgent('codex');
  peer.respond = () => ({ workMs: 200 });
  const results = await Promise.all(
    ['Alpha', 'Beta'].map((text) => scratch.advisorJson(send(text, '--to=w2:p1'), { env })),
  );
  expect(results.map(({ json }) => json.delivered)).toEqual([true, true]);
  expect(peer.submitted.map((prompt) => prompt.split('\n')[1]).sort()).toEqual(['Alpha', 'Beta']);
  // As a tool's server would call it: with no variables of Herdr's.
  expect((await scratch.advisorJson(['herdr', 'verify', envelope])).json.verified).toBe(true);
});

test('only the user can consent to what may be a draft in a kind with no profile', async () => {
  const { scratch, addAgent, env } = await served();
  const { terminal: peer } = addAgent('pi');
  peer.type('wait');
  const refused = await scratch.advisorJson(send('Hello', '--to=w2:p1', '--wait=0'), { env });
  expect(refused).toMatchObject({
    exitCode: 3,
    json: { delivered: false, error: { code: 'draft' } },
  });
  const consenting = send('Hello', '--to=w2:p1', '--allow-unprofiled');
  const byAgent = await scratch.advisorJson(consenting, { env: { ...env, CLAUDECODE: '1' } });
  expect([byAgent.json.error.code, peer.inputs]).toEqual(['user_only', []]);
  expect((await scratch.advisorJson(consenting, { env })).json.delivered).toBe(true);
});

test('install adds the skill, doctor looks at the server, and uninstall takes it away', async () => {
  const { scratch, server, addAgent } = await served();
  addAgent('codex');
  mkdirSync(join(scratch.home, '.claude'));
  const installed = () =>
    ['.agents', '.claude'].map((home) =>
      existsSync(join(scratch.home, home, 'skills/herdr-agent-coordination/SKILL.md')),
    );
  const findings = async () => {
    const { checks } = (await scratch.advisorJson(['doctor'])).json;
    return Object.fromEntries(checks.map(({ name, state }) => [name, state]));
  };

  await scratch.advisor(['install', 'herdr', '--yes']);
  expect(installed()).toEqual([true, true]);
  expect(await findings()).toMatchObject({
    server: 'ok',
    'pane w1:p1': 'ok',
    'Codex tools': 'warn',
  });
  server.quirks.version = '0.7.5';
  expect((await findings()).server).toBe('fail');
  await scratch.advisor(['uninstall', 'herdr', '--yes']);
  expect(installed()).toEqual([false, false]);
});
