// The Node side alone, spoken to as the plugin speaks to it.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { createKit } from '@advisor-kit/runtime';
import { waitFor, writeFiles } from '@advisor-kit/testkit';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, onTestFinished, test } from 'vitest';
import { serve } from './serve.js';

function setUp(files = {}, env = {}, execute = undefined) {
  const scratch = useScratch();
  const home = join(scratch.home, '.hermes');
  writeFiles(home, { 'config.yaml': '', ...files });
  const [input, output] = [new PassThrough(), new PassThrough()];
  const served = serve(createKit({ env: { ...scratch.env, ...env }, execute }), input, output);
  onTestFinished(() => {
    input.end();
    return served;
  });
  const answers = [];
  const heard = [];
  const send = (message) => input.write(`${JSON.stringify(message)}\n`);
  createInterface({ input: output }).on('line', (line) => {
    const message = JSON.parse(line);
    heard.push(message);
    if (message.type === 'request') send({ type: 'answer', id: message.id, ...answers.shift() });
  });

  let count = 0;
  const place = { home, cwd: scratch.project, session: 'one', model: 'worker' };
  const messages = [{ role: 'tool', content: 'built' }];
  const ofType = (wanted) => heard.filter(({ type }) => type === wanted);
  return {
    home,
    answers,
    send,
    requests: () => ofType('request'),
    notices: () =>
      ofType('notice')
        .map(({ text }) => text)
        .join('\n'),
    turn: () =>
      send({
        type: 'turn',
        ...place,
        event: ++count,
        id: `${count}`,
        ending: 'finished',
        prompt: 'Go',
        reply: 'Done',
        messages,
      }),
    async command(text, more = {}) {
      const id = ++count;
      send({ type: 'open', ...place, ...more, event: id });
      send({ type: 'command', ...place, ...more, id, arguments: text });
      const reply = () => ofType('reply').find((it) => it.id === id);
      return (await waitFor(reply, { intervalMs: 10 })).text;
    },
  };
}

const sessionFile = (id) =>
  `advisor/sessions/${createHash('sha256').update(id).digest('hex').slice(0, 24)}.json`;
const holding = (note, more = {}) =>
  JSON.stringify({ ...more, held_notes: [{ note, severity: 'blocker' }] });

test('commands keep the case of names, and settings stay with their profile', async () => {
  const { home, command } = setUp();
  expect(await command('MODEL MiniMax-M3')).toContain('allow_model_override: true');
  expect(await command('config provider "custom:My-Host"')).toContain('custom:My-Host');
  expect(await command('config')).toContain('on, with MiniMax-M3 from custom:My-Host');
  expect(await command('', { home: join(home, 'profiles/work') })).not.toContain('MiniMax');
  expect(await command('provider two words')).toContain('Nothing was changed');
  expect(await command('model default')).toContain("the agent's model from custom:My-Host");
  expect(await command('constructor')).toMatch(/no command[\s\S]*\/advisor on/);
  expect(await command('test urgent Hello')).toContain('not a severity');
});

test('lists come from Hermes', async () => {
  const { command, answers, requests } = setUp();
  answers.push(
    { result: ['a', 'b'] },
    { result: ['M1'] },
    { error: { name: 'E', text: 'offline', status: null } },
  );
  expect(await command('providers')).toContain('a, b');
  expect(await command('models Local')).toContain('M1');
  expect(requests()[1]).toMatchObject({ method: 'models', provider: 'Local' });
  expect(await command('models')).toContain('could not list the models: offline');
});

test('a usage limit is told once, and ends with a change of model', async () => {
  const { command, turn, answers, requests, notices } = setUp();
  answers.push({ error: { name: 'RateLimitError', text: 'insufficient_quota', status: 429 } });
  turn();
  await waitFor(() => notices().includes('usage limit'));
  turn();
  await waitFor(async () => !/is running|waits/.test(await command('status')));
  expect([requests().length, notices().match(/usage limit/g).length]).toEqual([1, 1]);
  expect(notices()).toMatch(/with \/advisor model\..*`\/advisor off` turns review off/s);
  expect(notices()).not.toContain('--via');
  await command('model other');
  answers.push({ result: { text: '[CONCERN] It leaks.' } });
  turn();
  await waitFor(() => notices().includes('It leaks.'));
  await command(`reject ${/n-\w{6}/.exec(notices())}`);
  expect(await command('status')).toContain('No open notes');
});

test('ADVISOR_NO_REVIEW stops calls and leaves the test note', async () => {
  const { command, turn, requests } = setUp({}, { ADVISOR_NO_REVIEW: '1' });
  turn();
  await command('test nit Hello there');
  expect(await command('status')).toMatch(/ADVISOR_NO_REVIEW is set[\s\S]*Hello there/);
  expect(requests()).toEqual([]);
});

test("the earlier plugin's settings and unconfirmed notes are imported once, and left as they are", async () => {
  const files = {
    'advisor/state.json': '{"enabled": true, "model": "Big-1", "provider": "custom:x"}',
    [sessionFile('one')]: holding('**** It drops rows.', { session_id: '(migrated)' }),
    [sessionFile('two')]: holding('It hangs.', { session_id: 'two' }),
    [sessionFile('three')]: holding('It leaks.', { session_id: 'three' }),
    [sessionFile('four')]: '{"held_no',
  };
  const { home, command, notices } = setUp(files);
  await command('');
  const status = await command('');
  expect(status).toMatch(
    /on, with Big-1 from custom:x[\s\S]*\) It drops rows.\n2 open notes in other/,
  );
  expect(status.match(/It drops rows/g)).toHaveLength(1);
  expect(notices()).toMatch(/was not imported[\s\S]*3 unconfirmed notes/);
  expect(await command('', { session: 'two' })).toContain('It hangs.');
  await command('off');
  await command('on');
  expect(await command('', { session: 'three' })).toContain('No open notes');
  for (const [name, content] of Object.entries(files)) {
    expect(readFileSync(join(home, name), 'utf8')).toBe(content);
  }
});

test.each([
  [{ 'plugins/advisor/state.json': holding('It hangs.', { model: 'Old' }) }, /Old[\s\S]*It hangs/],
  [{ 'advisor/state.json': '{"enabled": false}' }, /Review is off/],
  [{ 'advisor/state.json': '[]' }, /Review is on, with the agent's model/],
])('imports %j', async (files, status) => {
  expect(await setUp(files).command('status')).toMatch(status);
});

test("an agent's shell cannot turn review on through this door", async () => {
  const { command } = setUp({}, { HERMES_SESSION_ID: 'one' });
  expect(await command('on')).toContain('only the user');
});

test('a line that is not a message is reported, and the next is served', async () => {
  const { send, command, notices } = setUp();
  send({ type: 'turn' });
  expect(await command('help')).toContain('/advisor reject');
  expect(notices()).toContain('was skipped');
});

test('an answer without a text starts no lead', async () => {
  const { command } = setUp({}, {}, async (args) => ({ text: args.join(' ') }));
  expect(await command('lead answer')).toMatch(/^lead answer /);
});
