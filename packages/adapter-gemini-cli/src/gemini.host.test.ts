// What is particular to the real Gemini CLI. The conformance suite covers the rest.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { processesIn, waitFor } from '@advisor-kit/testkit';
import { addGemini } from '@advisor-kit/testkit/hosts';
import { inOrder, mcpStep, shellStep } from '@advisor-kit/testkit/models';
import { startHost } from '@advisor-kit/testkit/terminal';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { expect, onTestFailed, onTestFinished, test } from 'vitest';

const verdict = (action, text?) => JSON.stringify({ action, text, reason: `Chose ${action}.` });

async function setUp(workerLines, advisorLines) {
  const scratch = useScratch({ 'TASKS.md': '- [ ] Build the widget\n' });
  const worker = await useModel(inOrder(...workerLines));
  const advisor = await useModel(inOrder(...advisorLines));
  await addGemini(scratch, worker, { allow: ['mcp_advisor-kit_lead_start'] });
  scratch.configure(`via: api\nmodel: scripted\nbaseUrl: ${advisor.baseUrl}\n`);
  await scratch.advisor(['install', 'gemini-cli', '--yes']);
  const lead = async () => (await scratch.advisorJson(['status'])).json.leads.at(-1);
  return { scratch, worker, advisor, lead };
}

test('a lead from a terminal moves on a typed resume, pauses on Esc and holds on an error', async () => {
  const { scratch, worker, advisor, lead } = await setUp(
    ['Which colour?', 'Which size?', { error: { status: 400, message: 'no such model' } }],
    [verdict('hold'), { hang: true }],
  );
  const terminal = await startHost(scratch, 'gemini', [], { rows: 100, columns: 200 });
  onTestFailed(() => console.error(screen));
  let screen = '';
  onTestFinished(() => {
    screen = terminal.capture();
  });
  await terminal.submit('/stats');
  const [session] = /[0-9a-f]{8}-[0-9a-f-]{27}/.exec(await terminal.waitFor('Session ID'));
  const start = ['lead', 'start', '--goal', 'Widgets', '--tasks', 'TASKS.md', '--session', session];
  const started = await scratch.advisor(start, { cwd: scratch.project });
  expect(started.stdout).toContain('Type `advisor lead resume`');

  await terminal.submit('advisor lead resume');
  await terminal.waitFor('The lead is waiting');
  expect(await lead()).toMatchObject({ conversation: { host: 'gemini-cli', session } });
  const answered = await scratch.advisor(['lead', 'answer', 'Blue']);
  expect(answered.stdout).toContain('Type `advisor lead resume`');

  await terminal.submit('advisor lead resume');
  await waitFor(() => advisor.requests.length === 2);
  terminal.keys('Escape');
  await waitFor(async () => (await lead()).state === 'paused', { intervalMs: 500 });
  await waitFor(() => !processesIn(scratch).some(({ command }) => command.includes('hook.cjs')));

  await terminal.submit('advisor lead resume');
  await terminal.waitFor('no such model');
  await waitFor(async () => (await lead()).state === 'held', { intervalMs: 500 });
  expect(worker.requests.map(({ heard }) => heard)).toEqual([
    expect.stringContaining('Build the widget'),
    expect.stringContaining('Blue'),
    expect.stringContaining('Build the widget'),
  ]);
  expect(advisor.requests).toHaveLength(2);
});

test("a headless run is led, and its tools get the user's key and leave nothing behind", async () => {
  const tool = (name, input) => mcpStep('advisor-kit', name, input);
  const { scratch, advisor, lead } = await setUp(
    [
      tool('consult', { question: 'How?' }),
      tool('lead_start', { goal: 'Parse' }),
      'Which lexer?',
      'Which size?',
    ],
    ['Simply.', verdict('answer', 'By hand.'), verdict('hold')],
  );
  const env = { ADVISOR_API_KEY: 'a-dummy-key' };
  const { stdout } = await scratch.run('gemini', ['-p', 'Lead this'], { env });

  expect(stdout).toContain('Which size?');
  expect(advisor.requests[0].headers.authorization).toBe('Bearer a-dummy-key');
  expect(await lead()).toMatchObject({ state: 'held', turns: 1 });
  await waitFor(() => processesIn(scratch).length === 0);
  expect(readdirSync(join(scratch.advisorHome, 'markers/gemini-caller'))).toEqual([]);
});

test('doctor notices an extension or hooks that the user has switched off', async () => {
  const { scratch } = await setUp([], []);
  await scratch.run('gemini', ['extensions', 'disable', 'advisor-kit']);
  scratch.write({
    [join(scratch.home, '.gemini/settings.json')]:
      '{"hooksConfig":{"enabled":false},"ui":{"errorVerbosity":"low"}}',
  });
  const { json } = await scratch.advisorJson(['doctor'], { cwd: scratch.home });
  expect(
    json.checks.filter(({ subject, state }) => subject === 'host gemini-cli' && state !== 'ok'),
  ).toMatchObject([
    { name: 'extension', state: 'fail' },
    { name: 'hooks', state: 'warn' },
  ]);
});

test.each([
  [{ allowed: ['mine'] }, false],
  [{ excluded: ['advisor-kit'] }, false],
  [{ allowed: ['mine', 'advisor-kit'] }, true],
])('doctor agrees with Gemini CLI on whether %j leaves it the tools', async (mcp, hasTools) => {
  const { scratch, worker } = await setUp(['Hello.'], []);
  const path = join(scratch.home, '.gemini/settings.json');
  scratch.write({ [path]: JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), mcp }) });
  await scratch.run('gemini', ['-p', 'Hello']);
  expect(worker.requests[0].tools.includes('mcp_advisor-kit_consult')).toBe(hasTools);
  expect((await scratch.advisorJson(['doctor'])).json.ok).toBe(hasTools);
});

test("a piped prompt is headless, so a nit does not reach the script's output", async () => {
  const nit = { severity: 'nit', text: 'Name the constant.', file: 'a.js', quote: 'const a = 1' };
  const { scratch, worker, advisor } = await setUp(
    [shellStep('echo "const a = 1" > a.js'), 'The answer.', 'Renamed.'],
    [JSON.stringify({ notes: [nit] })],
  );
  await scratch.advisor(['review', 'on']);
  const { stdout } = await scratch.run('gemini', ['--yolo'], { input: 'Write it' });

  expect(stdout.trim()).toBe('The answer.');
  expect([worker.requests.length, advisor.requests.length]).toEqual([2, 1]);
  expect((await scratch.advisor(['review', 'notes'])).stdout).toContain('Name the constant.');
});
