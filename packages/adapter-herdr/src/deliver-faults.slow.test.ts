import fc from 'fast-check';
import { expect, test } from 'vitest';
import { deliver } from './deliver.js';
import { createWorld } from './fixtures/world.js';
import { trackAgent } from './panes.js';

const enterGapMs = 300;

const faults = {
  swallowedEnter: ({ agent }, size) => agent.set({ swallowEnters: 1 + (size % 4) }),
  lostPaste: ({ agent }, size) => agent.set({ dropPastes: 1 + (size % 2) }),
  frozen: ({ agent }, size) => agent.freeze(size),
  lateStart: (world, size) => Object.assign(world.turn, { silentMs: size }),
  longReply: (world) => Object.assign(world.turn, { text: 'row\n'.repeat(60), workMs: 10 }),
  lostEvents: ({ server }) => Object.assign(server.quirks, { losesEvents: true }),
  stuckIdle: ({ agent }) => agent.set({ status: { state: 'idle' } }),
  flicker({ agent, clock }, size) {
    agent.set({ status: { state: size % 2 ? 'working' : 'absent' } });
    clock.after(size % 3000, () => agent.set({ status: undefined }));
  },
  restart: ({ server }, size) => server.restart(size % 4000),
  move: ({ server, pane }) => server.move(pane),
  lostReply({ server }) {
    server.intercept = ({ method }) => (/prompt|send_/.test(method) ? 'drop_reply' : undefined);
  },
  ownTurn: ({ agent }, size) => agent.working || agent.work({ workMs: size % 3000 }),
  personDraft({ agent, clock }, size) {
    agent.type('a draft');
    clock.after(1500 + (size % 6000), () => agent.clearDraft());
  },
  personPrompt: ({ agent }) => agent.draft || agent.submit('something else'),
  personDialog({ agent, clock }, size) {
    agent.openDialog();
    clock.after(size % 6000, () => agent.set({ overlay: undefined }));
  },
};

const moment = fc.oneof(fc.constant(0), fc.nat(600), fc.nat(12_000));
const scenario = fc.record({
  kind: fc.constantFrom('claude', 'codex'),
  senders: fc.array(fc.record({ at: moment, long: fc.boolean() }), { minLength: 1, maxLength: 2 }),
  strikes: fc.array(
    fc.record({ fault: fc.constantFrom(...Object.keys(faults)), at: moment, size: fc.nat(25_000) }),
    { minLength: 1, maxLength: 5 },
  ),
});

/**
 * No look can see a key that a person presses between Herdr's paste and its Enter, or while the
 * agent is frozen with input waiting, so a person's faults wait for those to pass.
 */
function strike(world, { fault, size }) {
  const { clock } = world;
  if (fault === 'frozen') world.blindUntil = Math.max(world.blindUntil, clock.now() + size);
  if (fault.startsWith('person') && clock.now() <= world.blindUntil) {
    clock.after(world.blindUntil - clock.now() + 1, () => strike(world, { fault, size }));
  } else faults[fault](world, size);
}

async function run({ kind, senders, strikes }) {
  const world = { ...(await createWorld(kind)), turn: {}, blindUntil: 0 };
  const { herdr, agent, clock, target } = world;
  agent.respond = () => ({ ...world.turn });
  const paste = agent.paste.bind(agent);
  agent.paste = (text) => {
    world.blindUntil = Math.max(world.blindUntil, clock.now() + enterGapMs);
    paste(text);
  };
  for (const each of strikes) clock.after(each.at, () => strike(world, each));

  const sent = await Promise.all(
    senders.map(async ({ at, long }, number) => {
      const mark = `Message ${number} here.`;
      const text = long ? `${mark}${`\nfrom sender ${number}, at length`.repeat(45)}` : mark;
      await clock.sleep(at);
      const message = { text, waitMs: 15_000, receipt: { sender: mark, id: 'only' } };
      const { outcome } = await deliver(herdr, trackAgent(herdr, target.identity), message).catch(
        (error) => (error.code === 'agent_gone' ? { outcome: 'not_sent' } : Promise.reject(error)),
      );
      return { mark, text, outcome, hadArrived: agent.submitted.includes(text) };
    }),
  );
  await clock.sleep(60_000);
  return { sent, agent };
}

test('over 1,000 seeded runs nothing is repeated, typed over or wrongly called delivered', async () => {
  const outcomes = { delivered: 0, not_sent: 0, unconfirmed: 0 };
  await fc.assert(
    fc.asyncProperty(scenario, async (drawn) => {
      const { sent, agent } = await run(drawn);
      expect(agent.violations).toEqual([]);
      for (const { mark, text, outcome, hadArrived } of sent) {
        outcomes[outcome]++;
        const carrying = agent.submitted.filter((prompt) => prompt.includes(mark));
        expect([[], [text]]).toContainEqual(carrying);
        if (outcome === 'delivered') expect(hadArrived).toBe(true);
        if (outcome === 'not_sent') expect(agent.inputs.join()).not.toContain(mark);
      }
    }),
    { numRuns: Number(process.env.FAULT_RUNS ?? 1000) },
  );
  // Refusing everything would satisfy the rules above.
  expect(outcomes.delivered).toBeGreaterThan(2 * (outcomes.not_sent + outcomes.unconfirmed));
  expect(Math.min(outcomes.not_sent, outcomes.unconfirmed)).toBeGreaterThan(0);
});
