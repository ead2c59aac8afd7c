import { waitFor } from '@advisor-kit/testkit';
import { expect, test } from 'vitest';
import { parseEnvelope } from './conventions.js';
import { useWorld } from './fixtures/scratch-world.js';
import { sendPeer, verifyOrigin } from './peer.js';
import { listRequests, requestBetween } from './peer-records.js';

async function twoAgents() {
  const world = await useWorld();
  const { kit, herdr, pane } = world;
  const peer = world.addAgent('codex', { name: 'peer' });
  const task = { text: 'Check the parser.', to: 'peer', task: 'parser', kind: 'task' };
  // Two commands run at once, and a virtual clock would run ahead of the one that reads a file.
  const still = {
    ...herdr,
    clock: { now: herdr.clock.now, sleep: () => new Promise((done) => setTimeout(done, 5)) },
  };
  return {
    ...world,
    peer,
    open: () => listRequests(kit, herdr),
    ask: (more = {}) => sendPeer(kit, herdr, { ...task, ...more }),
    reply: (more = {}, on = herdr) =>
      sendPeer(kit, on, {
        ...task,
        text: 'It is fine.',
        from: peer.id,
        to: pane.id,
        kind: 'report',
        ...more,
      }),
    /** Starts a send that waits, from an agent that is in mid-turn as a caller always is. */
    async askAndWait() {
      pane.terminal.work({ workMs: Number.POSITIVE_INFINITY });
      let isWaiting = false;
      const sleep = (...args) => (isWaiting ? still : herdr).clock.sleep(...args);
      const progress = (text) => (isWaiting = text.startsWith('Waiting'));
      const on = { ...herdr, clock: { ...herdr.clock, sleep } };
      const result = sendPeer({ ...kit, progress }, on, { ...task, awaitReport: 600 });
      await waitFor(() => isWaiting);
      return { result, still };
    },
  };
}

test('a request is open from its delivery to its report, through a move', async () => {
  const { ask, reply, open, peer, server } = await twoAgents();
  peer.terminal.type('a draft');
  await ask();
  expect(await open()).toEqual([]);
  peer.terminal.clearDraft();
  await ask();
  await ask({ task: 'lexer', kind: 'question' });
  server.move(peer);
  expect(await open()).toMatchObject([
    { task: 'parser', from: 'w1:p1', to: peer.id, opening: 'Check the parser.', awaited: false },
    { task: 'lexer', kind: 'question' },
  ]);
  await reply();
  peer.terminal.close();
  expect(await open()).toMatchObject([{ task: 'lexer', status: 'gone' }]);
});

test('a report that a peer typed itself closes the request when it is verified', async () => {
  const { kit, herdr, ask, open, peer } = await twoAgents();
  await ask();
  const typed = `[herdr peer session=default from=${peer.id} to=w1:p1 task=parser kind=report]`;
  await verifyOrigin(kit, herdr, parseEnvelope(typed));
  expect(await open()).toEqual([]);
});

test.each([
  ['report', []],
  ['question', ['parser w1:p1', 'parser w2:p1']],
])('a sender that waits gets a %s with no key pressed in its pane', async (kind, left) => {
  const { askAndWait, reply, open, agent } = await twoAgents();
  const { result, still } = await askAndWait();
  expect(await open()).toMatchObject([{ awaited: true }]);
  expect(await reply({ kind }, still)).toMatchObject({ delivered: true, proof: 'awaited' });
  expect(await result).toMatchObject({ reply: { kind, text: 'It is fine.' }, error: undefined });
  expect(agent.inputs).toEqual([]);
  expect((await open()).map(({ task, from }) => `${task} ${from}`).sort()).toEqual(left);
});

test('a report that comes after the wait is typed', async () => {
  const { ask, reply, open, agent } = await twoAgents();
  const result = await ask({ awaitReport: 5 });
  expect(result).toMatchObject({ delivered: true, error: { code: 'no_report' } });
  expect(await open()).toMatchObject([{ awaited: false }]);
  expect(await reply()).toMatchObject({ proof: 'echo' });
  expect([agent.submitted.length, await open()]).toEqual([1, []]);
});

test('a report that a stuck waiter does not take is typed', async () => {
  const { kit, herdr, target, peer, reply, agent } = await twoAgents();
  const to = { pane: peer.id, terminal: peer.terminalId };
  const request = requestBetween(kit, herdr, target.identity, to, 'parser');
  await request.open('task', 'Check it.', { waits: true });
  expect(await reply()).toMatchObject({ proof: 'echo' });
  expect(agent.submitted).toHaveLength(1);
});

test('a report is left for a waiter that is slow to take it', async () => {
  const { kit, herdr, clock, target, peer, reply, agent } = await twoAgents();
  const to = { pane: peer.id, terminal: peer.terminalId };
  const request = requestBetween(kit, herdr, target.identity, to, 'parser');
  await request.open('task', 'Check it.', { waits: true });
  const due = clock.now() + 20_000;
  const sleep = (ms) => (clock.now() < due ? clock.sleep(ms) : request.stopWaiting());
  herdr.clock = { now: clock.now, sleep };
  expect(await reply()).toMatchObject({ proof: 'awaited' });
  expect(agent.submitted).toEqual([]);
});

test('the wait ends when the peer exits, and a report cannot wait for one', async () => {
  const { ask, peer, clock } = await twoAgents();
  await expect(ask({ kind: 'report', awaitReport: 5 })).rejects.toMatchObject({
    code: 'bad_input',
  });
  clock.after(5000, () => peer.terminal.close());
  expect((await ask({ awaitReport: 600 })).error.code).toBe('agent_gone');
});
