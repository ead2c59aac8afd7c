import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { listen, realClock, simulate } from '@advisor-kit/herdr-stand-in';
import { startTerminal } from '@advisor-kit/testkit/terminal';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { expect, onTestFinished, test } from 'vitest';
import { verdict } from './fixtures/verdicts.js';

async function useCommands() {
  const scratch = useScratch();
  const advisor = await useModel(() => verdict('nothing_left'));
  scratch.configure(`via: api\nmodel: scripted\nbaseUrl: ${advisor.baseUrl}\n`);
  const socket = join(scratch.home, '.config/herdr/herdr.sock');
  const world = simulate({ clock: realClock, socket, cwd: scratch.project });
  onTestFinished(await listen(world.server));
  const start = (pane, more = [], options = {}) =>
    scratch.advisorJson(
      ['lead', 'start', '--pane', pane.id, '--goal', 'rm -rf $X', ...more],
      options,
    );
  return { ...world, scratch, start };
}

test('--foreground runs to the end, with one object on stdout and plain lines beside it', async () => {
  const { addAgent, server, start } = await useCommands();
  const pane = addAgent('codex');
  pane.terminal.respond = () => ({ text: 'Nothing is left.', workMs: 100 });
  const { json, stderr, exitCode } = await start(pane, ['--foreground']);
  expect([exitCode, json.state]).toEqual([0, 'done']);
  expect(stderr).toMatch(/^\d\d:\d\d nothing_left \(/m);
  expect(stderr).not.toContain('\x1b');
  expect(server.requestsFor('pane.split')).toEqual([]);
});

test('the split is beside the worker, its shell sees no goal, and a mute one is reported', async () => {
  const { addAgent, server, scratch, start } = await useCommands();
  const focused = addAgent('codex');
  const pane = addAgent('claude');
  const { json } = await start(pane);
  expect(server.requestsFor('pane.split')).toMatchObject([
    { target_pane_id: pane.id, direction: 'right', focus: false, cwd: scratch.project },
  ]);
  expect(server.focused).toBe(focused);
  expect(JSON.stringify(server.requests)).not.toContain('rm -rf');
  expect(json).toMatchObject({
    unattended: true,
    notices: [expect.stringContaining('not started')],
  });
  expect((await start(pane)).json.error.code).toBe('lead_exists');

  // The plugin says so before it asks for a goal.
  const env = { HERDR_ENV: '1', ADVISOR_WORKER_PANE: pane.id };
  const asked = await scratch.advisor(['herdr', 'plugin-pane'], { env });
  expect([asked.stdout, asked.stderr]).toEqual(['', expect.stringContaining('already has a lead')]);
});

test("a pane that cannot be led, or is not the calling agent's, starts nothing", async () => {
  const { addAgent, scratch, start } = await useCommands();
  const [unknown, idle, busy] = ['gemini', 'codex', 'codex'].map((kind) => addAgent(kind));
  busy.terminal.work({ workMs: Number.POSITIVE_INFINITY });
  expect((await start(unknown)).json.error.code).toBe('no_profile');
  const { json } = await start(idle, [], { env: { CODEX_THREAD_ID: 'own' } });
  expect(json.error).toMatchObject({
    code: 'wrong_pane',
    remedy: expect.stringContaining(busy.id),
  });
  expect((await scratch.advisorJson(['status'])).json.leads).toEqual([]);
});

test("the plugin is installed, and its pane takes a pasted goal's last line too", async () => {
  const { addAgent, scratch } = await useCommands();
  await scratch.advisor(['install', 'herdr', '--yes']);
  const cwd = join(scratch.advisorHome, 'hosts/herdr/plugin');
  expect(readdirSync(cwd)).toEqual(['herdr-plugin.toml', 'run.sh']);

  const pane = addAgent('codex');
  pane.terminal.work({ workMs: Number.POSITIVE_INFINITY });
  const env = { HERDR_ENV: '1', ADVISOR_WORKER_PANE: pane.id };
  const terminal = startTerminal(scratch, ['sh', 'run.sh', 'plugin-pane'], { cwd, env });
  onTestFinished(terminal.stop);
  await terminal.waitFor('An empty line cancels.\n\n>');
  terminal.type('Write a parser\rfor $HOME');
  await terminal.waitFor('LEADING');
  const { leads } = (await scratch.advisorJson(['status'])).json;
  expect(leads).toMatchObject([{ goal: 'Write a parser\nfor $HOME' }]);
});
