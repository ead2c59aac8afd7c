import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createKit } from '@advisor-kit/runtime';
import { apply } from '@advisor-kit/runtime/install/apply';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';

async function installed() {
  const scratch = useScratch();
  const install = () => scratch.advisor(['install', 'claude-code', '--yes']);
  await install();
  return {
    ...scratch,
    install,
    launcher: join(scratch.advisorHome, 'hosts/claude-code/hook'),
    hookEntry: async () =>
      (await scratch.advisorJson(['doctor'])).json.checks.find(({ name }) => name === 'hook entry'),
  };
}

test.each([
  ['has lost the kit', /^entry=.*/m, 'entry=/moved', 'no longer at /moved'],
  ['reads another home', /^export ADVISOR_HOME=.*/m, '$&-other', 'no answer'],
])('the hook entry check fails for a hook that %s, until install', async (_, line, edit, why) => {
  const { launcher, hookEntry, install, advisorHome } = await installed();
  writeFileSync(launcher, readFileSync(launcher, 'utf8').replace(line, edit));
  expect(await hookEntry()).toMatchObject({
    subject: 'host claude-code',
    state: 'fail',
    detail: expect.stringContaining(why),
    fix: 'Run `advisor install claude-code`.',
  });

  await install();
  expect(await hookEntry()).toMatchObject({
    state: 'ok',
    detail: expect.stringContaining(advisorHome),
  });
});

test("an installed hook uses the install's state, whatever ADVISOR_HOME its host has", async () => {
  const { launcher, run, advisor, advisorJson, root, project } = await installed();
  await advisor(['review', 'on']);
  const env = { ADVISOR_HOME: join(root, 'other') };
  const stop = { session_id: 'one', cwd: project, last_assistant_message: '```\nlock()\n```' };
  expect((await run(launcher, ['stop'], { env, input: JSON.stringify(stop) })).exitCode).toBe(0);

  const { conversations } = (await advisorJson(['review', 'notes'])).json;
  expect(conversations).toMatchObject([{ id: 'claude-code:one' }]);
  expect(existsSync(env.ADVISOR_HOME)).toBe(false);
});

test('doctor names the skills that a host would list twice', async () => {
  const scratch = useScratch();
  await scratch.advisor(['install', 'gemini-cli', '--yes']);
  const twice = async () =>
    (await scratch.advisorJson(['doctor'])).json.checks.filter(({ name }) => name === 'skills');
  expect(await twice()).toEqual([]);
  scratch.write({ '.agents/skills/advisor-lead/SKILL.md': 'A copy.' });
  expect(await twice()).toMatchObject([
    { detail: expect.stringContaining('.agents/skills/advisor-lead') },
  ]);
});

test('a key that is found is offered, and is used only once the user has chosen it', async () => {
  const scratch = useScratch();
  const run = async (args, env = { OPENROUTER_API_KEY: 'Canary-key' }) =>
    (await scratch.advisorJson(args, { env })).json;
  const api = ({ checks }) => checks.filter(({ subject }) => subject === 'backend api');

  const offered = await run(['doctor']);
  expect(api(offered)).toMatchObject([
    { state: 'warn', fix: expect.stringContaining('advisor config set provider openrouter') },
  ]);
  expect(JSON.stringify(offered)).not.toContain('Canary');
  expect((await run(['pairing'])).via).not.toBe('api');

  await run(['config', 'set', 'provider', 'openrouter']);
  const chosen = await run(['doctor']);
  expect(chosen.ok).toBe(true);
  expect(api(chosen)[1].detail).toContain('the account of OPENROUTER_API_KEY');
  expect(api(await run(['doctor'], {}))).toMatchObject([{ name: 'key', state: 'fail' }]);
});

test("doctor names the missing backend where Codex's subagent is set up", async () => {
  const scratch = useScratch();
  const file = {
    kind: 'file',
    path: join(scratch.home, '.codex/agents/advisor.toml'),
    content: '',
  };
  await apply(createKit({ env: scratch.env }), 'codex/subagent', [file]);
  expect((await scratch.advisorJson(['doctor'])).json.checks).toContainEqual(
    expect.objectContaining({ subject: 'backend codex', name: 'program', state: 'fail' }),
  );
});
