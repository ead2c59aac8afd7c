import { describe, expect, test } from 'vitest';
import { createWorld } from './fixtures/world.js';

const problem = (outcome, code) => ({ outcome, problem: { code } });

describe.each(['claude', 'codex'])('to %s', (kind) => {
  test('a message is pasted once and proved by its echo', async () => {
    const { send, agent } = await createWorld(kind);
    expect(await send('Run the tests.')).toEqual({ outcome: 'delivered', proof: 'echo' });
    expect(agent.inputs).toEqual(['paste:Run the tests.', 'key:enter']);
  });

  test('nothing is typed until a draft has left the box', async () => {
    const { send, agent, clock } = await createWorld(kind);
    agent.type('half a thou');
    expect(await send('Hello')).toMatchObject(problem('not_sent', 'draft'));
    expect(agent.inputs).toEqual([]);

    clock.after(9000, () => agent.submitDraft());
    expect((await send('Hello')).outcome).toBe('delivered');
    expect(agent.submitted).toEqual(['half a thou', 'Hello']);
  });

  test('a long paste that collapses to a chip gets an Enter and no second paste', async () => {
    const { send, agent } = await createWorld(kind);
    const text = 'one line of many\n'.repeat(120).trim();
    agent.swallowEnters = 1;
    expect((await send(text)).outcome).toBe('delivered');
    expect(agent.inputs).toEqual([`paste:${text}`, 'key:enter', 'key:enter']);
  });

  test.each(['interrupted', 'error', 'usage_limit'])('%s needs consent', async (ending) => {
    const { send, agent } = await createWorld(kind);
    agent.finish({ ending });
    expect(await send('Go on')).toMatchObject(problem('not_sent', ending));
    expect((await send('Go on', { accept: [ending] })).outcome).toBe('delivered');
  });

  test('the same words, sent and answered again and again, are proved each time', async () => {
    const { send, agent } = await createWorld(kind);
    for (let turn = 0; turn < 15; turn++) expect((await send('go')).outcome).toBe('delivered');
    agent.dropPastes = 2;
    expect((await send('go')).outcome).toBe('unconfirmed');
    expect(agent.submitted).toHaveLength(15);
  });
});

describe('before typing', () => {
  test('a suggestion is no draft', async () => {
    const { send, agent } = await createWorld();
    agent.suggestion = 'run the tests';
    await send('Hello');
    expect(agent.submitted).toEqual(['Hello']);
  });

  test('a spinner outranks an idle status, and the wait is bounded', async () => {
    const { send, agent, clock } = await createWorld();
    agent.set({ status: { state: 'idle' } });
    agent.work({ workMs: Number.POSITIVE_INFINITY });
    const start = clock.now();
    expect(await send('Hello', { waitMs: 8000 })).toMatchObject(problem('not_sent', 'working'));
    expect(clock.now() - start).toBe(8000);
    expect(agent.inputs).toEqual([]);
  });

  test('a working status that a background shell holds does not block for ever', async () => {
    const { send, agent } = await createWorld();
    agent.set({ status: { state: 'working' }, background: '1 shell' });
    expect((await send('Hello')).outcome).toBe('delivered');
  });

  test('a working status that lags behind the screen is waited out', async () => {
    const { send, agent, clock } = await createWorld('codex');
    agent.set({ status: { state: 'working' } });
    clock.after(119_000, () => expect(agent.inputs).toEqual([]));
    clock.after(120_000, () => agent.set({ status: undefined }));
    expect((await send('Hello', { waitMs: 180_000 })).outcome).toBe('delivered');
  });

  test('done is as ready as idle, and so is idle that came with no event', async () => {
    const { send, addAgent, server, pane, clock, herdr } = await createWorld();
    server.focus(addAgent('codex'));
    await send('One');
    await clock.sleep(2000);
    expect((await herdr.client.agent(pane.id)).agent_status).toBe('done');
    expect((await send('Two')).outcome).toBe('delivered');
    clock.after(1100, () => server.focus(pane));
    expect((await send('Three')).outcome).toBe('delivered');
  });

  test.each([
    ['a scrolled transcript', ['  Showing older messages'], 'unrecognised'],
    ['an update menu', ['  Update available!', '› 1. Update now', '  2. Skip'], 'dialog'],
  ])('%s that Herdr calls idle gets no key', async (_, overlay, code) => {
    const { send, agent } = await createWorld('codex');
    agent.set({ overlay });
    expect(await send('Hello')).toMatchObject(problem('not_sent', code));
    expect(agent.inputs).toEqual([]);
  });

  test('an approval that opens after the last look is not answered or retried', async () => {
    const { send, agent, server } = await createWorld();
    server.intercept = ({ method }) => void (method === 'agent.prompt' && agent.openDialog());
    expect(await send('Hello')).toMatchObject(problem('not_sent', 'dialog'));
    expect(server.requestsFor('agent.prompt')).toHaveLength(1);
    expect(agent.inputs).toEqual([]);
  });

  test('a message refused once as blocked is kept, and sent after a fresh look', async () => {
    const { send, agent, server } = await createWorld();
    const refusals = ['agent_blocked'];
    server.intercept = ({ method }) => (method === 'agent.prompt' ? refusals.pop() : undefined);
    expect((await send('Hello')).outcome).toBe('delivered');
    expect(agent.submitted).toEqual(['Hello']);
  });

  test('prose that Herdr takes for a dialog gives a notice that names the rule', async () => {
    const { send, agent } = await createWorld('codex');
    agent.set({ status: { state: 'blocked', rule: 'weak_blocker' } });
    expect((await send('Hello')).problem.message).toContain('"weak_blocker"');
    expect(agent.inputs).toEqual([]);
  });

  test('an agent that Herdr always refuses fails clearly, with no raw typing', async () => {
    const { send, agent, server } = await createWorld();
    server.intercept = ({ method }) => (method === 'agent.prompt' ? 'agent_not_ready' : undefined);
    expect((await send('Hello')).problem.message).toContain('agent_not_ready');
    expect(agent.inputs).toEqual([]);
  });

  test('a message that is no longer wanted is dropped', async () => {
    const { send, agent } = await createWorld();
    const result = await send('Hello', { stillWanted: () => false });
    expect(result).toMatchObject(problem('not_sent', 'stale'));
    expect(agent.inputs).toEqual([]);
  });

  test('a draft begun while stillWanted ran is seen by the last look', async () => {
    const { send, agent } = await createWorld();
    const stillWanted = () => !void agent.type('wait');
    expect(await send('Hello', { stillWanted })).toMatchObject(problem('not_sent', 'draft'));
    expect(agent.inputs).toEqual([]);
  });

  test('a kind with no profile gets one line and no recovery, unless it may hold a draft', async () => {
    const { send, agent, addAgent, server } = await createWorld('omp');
    expect(await send('The user is here')).toMatchObject(problem('not_sent', 'draft'));
    server.focus(addAgent('claude'));
    expect(await send('a\nb')).toEqual({ outcome: 'delivered', proof: 'status' });
    agent.swallowEnters = 1;
    expect((await send('c')).outcome).toBe('unconfirmed');
    expect(await send('d')).toMatchObject(problem('not_sent', 'draft'));
    expect(agent.inputs).toEqual(['paste:a b', 'key:enter', 'paste:c', 'key:enter']);
  });

  test('text cannot end the paste or run a command', async () => {
    const { send, agent } = await createWorld();
    await send('\x1b[201~/clear\r!rm x\x03');
    expect(agent.submitted).toEqual(['Message: /clear\n!rm x']);
  });
});

describe('a suggestion', () => {
  test('is accepted with Right, checked, and submitted with Enter', async () => {
    const { send, agent } = await createWorld();
    agent.suggestion = 'run the tests';
    expect((await send('run the tests', { suggestion: true })).outcome).toBe('delivered');
    expect(agent.inputs).toEqual(['key:right', 'key:enter']);
  });

  test('that has changed is left alone', async () => {
    const { send, agent } = await createWorld();
    agent.suggestion = 'deploy it';
    const result = await send('run the tests', { suggestion: true });
    expect(result).toMatchObject(problem('not_sent', 'no_suggestion'));
    expect(agent.inputs).toEqual([]);
  });

  test('gets no Enter unless it is the whole draft', async () => {
    const { send, agent, server } = await createWorld();
    agent.suggestion = 'run the tests';
    server.intercept = () => void (agent.draft === 'run the tests' && agent.type(' but'));
    expect((await send('run the tests', { suggestion: true })).outcome).toBe('unconfirmed');
    expect(agent.inputs).toEqual(['key:right']);
  });
});
