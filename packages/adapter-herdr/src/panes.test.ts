import { expect, test } from 'vitest';
import { createWorld } from './fixtures/world.js';
import { findAgent } from './panes.js';

test('an agent is followed to its new pane id, even when another takes the old one', async () => {
  const { send, server, pane, agent, addAgent, target } = await createWorld();
  const old = pane.id;
  server.move(pane);
  const other = Object.assign(addAgent('claude'), { id: old });
  await send('Hello');
  expect([agent.submitted, other.terminal.inputs]).toEqual([['Hello'], []]);
  expect(target.identity.pane).toBe(pane.id);
});

test('a pane id from before a move still finds the agent', async () => {
  const { herdr, server, pane } = await createWorld();
  const old = pane.id;
  server.move(pane);
  expect((await findAgent(herdr, old)).identity.pane).toBe(pane.id);
});

test('a name that passes to another agent is not followed', async () => {
  const { herdr, pane, addAgent } = await createWorld();
  const target = await findAgent(herdr, 'worker');
  pane.name = 'renamed';
  addAgent('claude', { name: 'worker' });
  expect((await target.look()).agent.name).toBe('renamed');
});

test('after a restart the restored conversation is found, and no message is repeated', async () => {
  const { send, server, agent, clock, pane, target } = await createWorld();
  agent.set({ conversation: 'c1' });
  clock.after(300, () =>
    clock.after(0, () => {
      server.restart(4000);
      agent.launch(['claude', '--resume', 'c1']);
    }),
  );
  expect((await send('Hello')).outcome).toBe('delivered');
  expect(agent.submitted).toEqual(['Hello']);
  expect(target.identity.terminal).toBe(pane.terminalId);
});

test('an agent that drops off the list for a moment is waited for', async () => {
  const { send, agent, clock, pane } = await createWorld('codex');
  agent.set({ status: { state: 'absent' } });
  clock.after(2000, () => agent.set({ status: undefined, conversation: 'nested' }));
  expect((await send('Hello')).outcome).toBe('delivered');
  expect(pane.name).toBeUndefined();
});

test.each([
  ['another kind', false, 'codex'],
  ['a new process', false, 'claude'],
  ['a new process after a restart', true, 'claude'],
])('%s in the same pane gets nothing', async (_, restarts, kind) => {
  const { send, agent, server } = await createWorld();
  agent.close();
  if (restarts) server.restart();
  agent.launch([kind]);
  await expect(send('Hello')).rejects.toMatchObject({ code: 'agent_gone' });
  expect(agent.inputs).toEqual([]);
});

test('an unknown target is answered with the agents that exist', async () => {
  const { herdr } = await createWorld();
  await expect(findAgent(herdr, 'nobody')).rejects.toMatchObject({
    code: 'no_such_agent',
    remedy: 'Name one of: w1:p1 (worker).',
  });
});

test('polling never scrolls the pane', async () => {
  const { send, server, agent } = await createWorld();
  agent.work({ workMs: 20_000 });
  await send('Hello');
  expect(new Set(server.requestsFor('pane.read').map(({ format }) => format))).toEqual(
    new Set(['ansi']),
  );
});
