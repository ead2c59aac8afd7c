import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createKit } from '@advisor-kit/runtime';
import { advance } from '@advisor-kit/runtime/session/advance';
import { recordTurn } from '@advisor-kit/runtime/session/events';
import { handle } from '@advisor-kit/runtime/session/handle';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';

const asAgent = (session) => ({ env: { CLAUDECODE: '1', CLAUDE_CODE_SESSION_ID: session } });
const start = ['lead', 'start', '--goal', 'Clear the sprint'];

async function setUp(reply = '', config = '') {
  const scratch = useScratch({ 'TASKS.md': '- [ ] Pick a licence\n', 'EMPTY.md': '# Later\n' });
  const model = await useModel(() => reply);
  scratch.configure(`via: api\nmodel: scripted\nbaseUrl: ${model.baseUrl}\n${config}`);
  const states = async () =>
    (await scratch.advisorJson(['status'])).json.leads.map((it) => it.state);
  return { ...scratch, states };
}

test('a parked question is shown as text, answered from the terminal, and the lead is stopped', async () => {
  const text = 'MIT or \u001b[31mGPL?';
  const { advisor, advisorJson, env, project, states } = await setUp(
    JSON.stringify({ action: 'park', task: 1, text }),
  );
  const flags = [
    '--session',
    'one',
    '--tasks',
    'TASKS.md',
    '--check',
    'true',
    '--max-hours',
    '1.5',
  ];
  const { stdout } = await advisor([...start, ...flags]);
  expect(stdout).toMatch(
    /1 open task.*Checks: true.*100 turns, 1.5 hours.*each day.*check the id/s,
  );

  const turn = {
    id: '1',
    startedBy: 'user',
    prompt: '',
    reply: '?',
    toolCalls: [],
    ending: 'finished',
  };
  const conversation = { host: 'codex', session: 'one' };
  const kit = createKit({ env, cwd: project });
  await recordTurn(kit, conversation, turn, { driver: 'hooks' });
  await advance(kit, conversation, { driver: 'hooks' });
  expect((await advisor(['status'])).stdout).toMatch(
    /is waiting.*1\. Pick a licence: MIT or GPL\?.*Review of every turn: off.*lead +1 call/s,
  );
  expect((await advisor(['lead', 'resume'])).exitCode).toBe(3);
  expect((await advisorJson(['lead', 'answer', 'MIT'], asAgent('one'))).json.error.code).toBe(
    'user_only',
  );

  const { json } = await advisorJson(['lead', 'answer', 'MIT']);
  expect(json).toMatchObject({
    state: 'leading',
    pending: { text: expect.stringContaining('answer: MIT') },
  });
  expect((await advisorJson(['stop'])).json.leads).toEqual([json.id]);
  expect(await states()).toEqual(['stopped']);
});

test('a killed waiter is notified, and shown in the status', async () => {
  const { advisor, env, project } = await setUp('', `notify: cat >> "$HOME/told"`);
  await advisor([...start, '--session', 'one']);
  const turn = {
    id: '1',
    startedBy: 'user',
    prompt: '',
    reply: '?',
    toolCalls: [],
    ending: 'finished',
  };
  const conversation = { host: 'claude-code', session: 'one' };
  const event = { type: 'turn_ended', turn };
  await handle(createKit({ env, cwd: project }), conversation, event, { driver: 'hooks' });

  await advisor(['lead', 'wake', '--session=one', `--host-pid=${process.pid}`]);
  expect(readFileSync(join(env.HOME, 'told'), 'utf8')).toContain('background process was killed');
  expect((await advisor(['status'])).stdout).toContain('Nothing is running that could wake');
});

test('a dry run shows how the list is read, and starts nothing', async () => {
  const { advisor, write, states } = await setUp();
  write({ 'PLAN.md': '2. [ ] Parser\n3. [ ] Docs (after task 2)\n4. [ ]* Fuzz it\n' });
  const { stdout, exitCode } = await advisor([...start, '--tasks', 'PLAN.md', '--dry-run']);
  expect(exitCode).toBe(0);
  expect(stdout).toContain('Task 2 (3 in the file): Docs (after task 2) (line 2, after 1)');
  expect(stdout).toContain('Line 3, marked as optional: Fuzz it');
  expect(await states()).toEqual([]);
});

test('a dependency on a task that is not in the list is named at the start', async () => {
  const { advisor, write } = await setUp();
  write({ 'PLAN.md': '- [ ] T001 Parser (depends on T099)\n' });
  const { stdout } = await advisor([...start, '--session', 'one', '--tasks', 'PLAN.md']);
  expect(stdout).toContain('T099 (line 1)');
});

test('with several leads the user names one, and an agent reaches only its own', async () => {
  const { advisorJson, states } = await setUp();
  const { json: first } = await advisorJson([...start, '--session', 'one']);
  await advisorJson([...start, '--session', 'two']);

  expect((await advisorJson(['lead', 'pause'])).json.error.code).toBe('which_lead');
  expect((await advisorJson(['lead', 'stop'], asAgent('three'))).json.error.code).toBe('no_lead');
  await advisorJson(['lead', 'pause', first.id]);
  await advisorJson(['lead', 'stop'], asAgent('two'));
  expect(await states()).toEqual(['paused', 'stopped']);
});

test('a lead that no hook would drive is stopped, and says so', async () => {
  const { advisorJson, states } = await setUp();
  expect((await advisorJson(start, asAgent('one'))).json.error.code).toBe('hooks_missing');
  expect(await states()).toEqual(['stopped']);
});

test.each([
  [[], 'no_worker', 2],
  [['--session', 's', '--pane', 'p'], 'bad_input', 2],
  [['--session', 's', '--allow', 'anything'], 'bad_input', 2],
  [['--session', 's', '--tasks', 'NONE.md'], 'file_not_found', 2],
  [['--session', 's', '--tasks', 'EMPTY.md'], 'no_tasks', 2],
  [['--allow', 'deploy'], 'user_only', 3, asAgent('s')],
  [['--check', 'true'], 'user_only', 3, asAgent('s')],
  [['--max-dollars', '11'], 'user_only', 3, asAgent('s')],
])('start with %j is refused as %s, and stores nothing', async (flags, code, exitCode, options) => {
  const { advisorJson, states } = await setUp();
  expect(await advisorJson([...start, ...flags], options)).toMatchObject({
    json: { error: { code } },
    exitCode,
  });
  expect(await states()).toEqual([]);
});
