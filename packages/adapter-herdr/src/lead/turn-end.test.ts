import { inOrder } from '@advisor-kit/testkit/models';
import { describe, expect, test } from 'vitest';
import { minutes, seconds, useLedWorld } from './fixtures/led-world.js';
import { replyIn, verdict } from './fixtures/verdicts.js';

const forever = { workMs: Number.POSITIVE_INFINITY };
const probe = verdict('probe');
const hold = verdict('hold');

describe.each(['claude', 'codex'])('%s', (kind) => {
  test('the same answer twice is two turns, even when such answers fill the screen', async () => {
    const { agent, advisor, start, untilState, lead } = await useLedWorld(kind);
    agent.respond = () => `${'Nothing is left, as I said.\n'.repeat(50)}That is all.`;
    advisor.script = () => verdict('nothing_left');
    await start(agent.respond(''));
    await untilState('done');
    expect(agent.submitted).toEqual(['Write the parser', "what's next"]);
    expect((await lead()).decisions).toHaveLength(2);
  });

  test('a spinner outranks an idle status, and a turn with no change of status is seen', async () => {
    const { agent, advisor, start, pass, untilState } = await useLedWorld(kind);
    agent.set({ status: { state: 'idle' } });
    advisor.script = inOrder(probe, hold);
    await start(forever);
    await pass(minutes(2));
    expect([advisor.requests, agent.inputs]).toEqual([[], []]);
    agent.finish();
    await untilState('held');
    expect(agent.submitted).toEqual(['Write the parser', "what's next"]);
  });
});

test('an hour of work costs no call and no deep read', async () => {
  const { advisor, server, start, pass, untilState } = await useLedWorld();
  await start({ text: 'Done.', workMs: minutes(61) });
  await pass(minutes(60));
  expect(advisor.requests).toEqual([]);
  await untilState('held');
  expect(advisor.requests).toHaveLength(1);
  expect(server.requestsFor('pane.read').filter(({ format }) => format !== 'ansi')).toEqual([]);
});

test('a reply longer than the screen is read whole, with one slow read', async () => {
  const { advisor, server, start, pass, untilState } = await useLedWorld();
  server.quirks.deepReadMs = seconds(15);
  await start(`First line.\n${'More.\n'.repeat(90)}Last line.`);
  await untilState('held');
  await pass(minutes(1));
  expect(replyIn(advisor.requests[0])).toMatch(/First line.*Last line/s);
  expect(server.requestsFor('pane.read').filter(({ format }) => format !== 'ansi')).toHaveLength(1);
});

test.each([false, true])('done and idle each end one turn (events lost: %s)', async (lost) => {
  const { agent, advisor, server, pane, addAgent, start, until, pass } = await useLedWorld();
  const other = addAgent('codex');
  server.quirks.losesEvents = lost;
  await start('Turn 1.');
  for (const turn of [1, 2, 3]) {
    server.focus(turn % 2 ? other : pane);
    await until(() => advisor.requests.length === turn);
    server.focus(pane);
    await pass(seconds(10));
    expect(advisor.requests).toHaveLength(turn);
    agent.respond = () => `Turn ${turn + 1}.`;
    agent.submit('More');
  }
});

test('a status that lags by two minutes gives one consultation', async () => {
  const { agent, advisor, start, pass } = await useLedWorld('codex');
  agent.set({ status: { state: 'working' } });
  await start('Done.');
  await pass(minutes(2));
  agent.set({ status: undefined });
  await pass(minutes(1));
  expect(advisor.requests).toHaveLength(1);
});

test('a status stuck at working ends in a hold that says so', async () => {
  const { agent, start, untilState, lead } = await useLedWorld();
  agent.set({ status: { state: 'working' } });
  await start('Done.');
  await untilState('held');
  expect((await lead()).reason).toContain('its screen stands still');
});

test.each(['idle', 'working'])('the advisor is told of a shell under status %s', async (state) => {
  const { agent, advisor, start, untilState } = await useLedWorld();
  agent.set({ background: '1 shell', status: { state } });
  advisor.script = inOrder(probe, hold);
  await start('The server is up.');
  await untilState('held');
  expect(advisor.requests[0].userText).toContain('Still running in the background:\n- 1 shell');
  expect(agent.submitted).toHaveLength(2);
});

test.each(['2 agents', '1 MCP task'])('nothing is asked or sent while %s run', async (work) => {
  const { agent, advisor, start, pass, untilState } = await useLedWorld();
  agent.set({ background: work });
  await start('I have delegated it.');
  await pass(minutes(1));
  agent.set({ background: undefined });
  agent.work({ text: 'They have finished.' });
  await untilState('held');
  expect(advisor.requests.map(replyIn)).toEqual([expect.stringContaining('They have finished.')]);
  expect(agent.inputs).toEqual([]);
});

test("a turn that the host began does not lift a hold, and the user's does", async () => {
  const { agent, advisor, start, pass, untilState } = await useLedWorld();
  await start('Which licence?');
  await untilState('held');
  agent.work({ text: 'The build has finished.', workMs: seconds(5) });
  await pass(seconds(20));
  expect(advisor.requests).toHaveLength(1);
  agent.submit('Write the parser');
  await pass(seconds(20));
  expect(advisor.requests).toHaveLength(2);
});

test('a turn that ends while the subscription is set up is noticed once', async () => {
  const { agent, advisor, server, start, pass } = await useLedWorld();
  server.quirks.replaysEvents = false;
  await start(forever);
  server.intercept = ({ method }) => void (method === 'events.subscribe' && agent.finish());
  await pass(minutes(1));
  expect(advisor.requests).toHaveLength(1);
});

test('a replayed event that says the worker has left changes nothing', async () => {
  const { server, pane, start, pass, lead } = await useLedWorld();
  server.announce('pane_agent_detected', pane, { agent: 'claude', released: true });
  server.announce('pane_closed', pane);
  await start(forever);
  await pass(minutes(1));
  expect((await lead()).state).toBe('leading');
});

test('a task that the worker silently loses stays open, and is sent again twice', async () => {
  const { agent, advisor, scratch, start, until, untilState, lead } = await useLedWorld();
  scratch.write({ 'TASKS.md': '- [ ] Write the parser\n' });
  agent.respond = () => forever;
  await start(undefined, { taskFile: 'TASKS.md' });
  for (const sent of [1, 2, 3]) {
    await until(async () => (await lead()).turns === sent);
    agent.set({ history: [], working: false });
  }
  await untilState('held');
  expect(await lead()).toMatchObject({ hold: { cause: 'no_reply' }, tasks: [{ state: 'active' }] });
  expect(agent.submitted).toEqual(Array(3).fill(expect.stringContaining('Write the parser')));
  expect(advisor.requests).toEqual([]);
});

test('an older part of the conversation is not taken for a turn', async () => {
  const { agent, advisor, start, pass, untilState } = await useLedWorld();
  await start('Done.');
  await untilState('held');
  const { history } = agent;
  agent.set({ history: ['', '❯ An old prompt', '', '● An old answer.'] });
  await pass(minutes(1));
  agent.set({ history: [...history, '', '❯ /model', '  ⎿  Set model to Opus'] });
  await pass(minutes(2));
  expect([advisor.requests.length, agent.inputs]).toEqual([1, []]);
});

test('a prompt that is pinned above a long reply does not hide the reply', async () => {
  const { agent, advisor, start, pass } = await useLedWorld('codex');
  await start({ workMs: Number.POSITIVE_INFINITY });
  const rows = Array.from({ length: 30 }, (_, at) => `  row ${at}`);
  agent.set({
    working: false,
    history: ['› Write the par…', ...rows, '   ↓ Back to bottom · esc'],
  });
  await pass(seconds(10));
  expect(advisor.requests).toEqual([]);
  agent.set({ history: ['› Write the par…', ...rows, '  The end.'] });
  await pass(seconds(5));
  expect(advisor.requests.map(replyIn)).toEqual([expect.stringContaining('The end.')]);
});
