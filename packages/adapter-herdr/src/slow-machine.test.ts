// A busy machine delays the kit and the agent by turns. No such delay may pass for a failure.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { poll } from './connect.js';
import { usePairing } from './fixtures/pairing.js';
import { createWorld } from './fixtures/world.js';

/** The first look after the paste comes too late to see it, and returns `lateMs` after that. */
function missThePaste({ herdr, agent, clock }, lateMs = 0) {
  const { capture } = herdr.client;
  herdr.client.capture = async (pane) => {
    if (agent.inputs.length === 0) return capture(pane);
    herdr.client.capture = capture;
    await clock.sleep(400);
    const screen = await capture(pane);
    await clock.sleep(lateMs);
    return screen;
  };
}

test('whatever came true before the deadline is seen, however long each check takes', async () => {
  const { herdr, clock } = await createWorld();
  const milliseconds = fc.nat(10_000);
  await fc.assert(
    fc.asyncProperty(milliseconds, milliseconds, milliseconds, async (timeout, due, slowness) => {
      const start = clock.now();
      const check = async () => {
        const isDue = clock.now() - start >= due;
        await clock.sleep(slowness);
        return isDue;
      };
      expect(await poll(herdr, due + timeout, check)).toBe(true);
    }),
    { seed: 1 },
  );
});

test('a look that returns late does not end the search for proof', async () => {
  const world = await createWorld();
  world.agent.respond = () => {
    world.agent.set({ working: true });
    return { silentMs: 2000 };
  };
  missThePaste(world, 6000);
  expect(await world.send('Hello')).toEqual({ outcome: 'delivered', proof: 'echo' });
});

test('a prompt that the agent shortens is proof, though it was never seen in the box', async () => {
  const world = await createWorld();
  const rows = Array.from({ length: 30 }, (_, at) => `Check the parser's rule number ${at}`);
  world.agent.respond = () => {
    const shown = [...rows.slice(0, 3), '(24 more lines)', ...rows.slice(-3)];
    world.agent.history.push('', ...shown.map((row, at) => `${at === 0 ? '❯' : ' '} ${row}`));
    return { silentMs: 1e9 };
  };
  missThePaste(world);
  expect(await world.send(rows.join('\n'))).toEqual({ outcome: 'delivered', proof: 'echo' });
});

test.each([
  ['  ↳ Use the queue, not the client', 'delivered'],
  ['  ↳ Use', 'unconfirmed'],
])('a queued prompt %j that was never seen in the box is %s', async (row, outcome) => {
  const world = await createWorld('codex');
  const { agent, clock, send } = world;
  agent.history.push('', '› Write the parser', '', '• Reading');
  agent.work({ workMs: Number.POSITIVE_INFINITY });
  clock.after(350, () => agent.history.push('', row));
  missThePaste(world);
  expect((await send('Use the queue, not the client', { accept: ['working'] })).outcome).toBe(
    outcome,
  );
});

test('an advisor whose turn begins after its time has run out is still interrupted', async () => {
  const { ask, beforeStart, newest, clock } = await usePairing();
  beforeStart((agent) => {
    const work = agent.work.bind(agent);
    agent.work = () => clock.after(4000, () => work({ workMs: Number.POSITIVE_INFINITY }));
  });
  await expect(ask('Hm?', { timeout: 1 })).rejects.toMatchObject({ code: 'timeout' });
  expect(newest().inputs.at(-1)).toBe('key:esc');
});
