import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { createClient } from '../client.js';
import { useLedWorld } from './fixtures/led-world.js';
import { replyIn, verdict } from './fixtures/verdicts.js';

/** Death is final: from the fatal step on, nothing more is stored or sent. */
const fate = vi.hoisted(() => {
  const fate = {
    steps: Number.POSITIVE_INFINITY,
    step() {
      if (--fate.steps < 0) throw new Error('killed');
    },
    mortal:
      (work) =>
      async (...args) => {
        fate.step();
        const result = await work(...args);
        fate.step();
        return result;
      },
    async module(load, names) {
      const module = await load();
      return { ...module, ...Object.fromEntries(names.map((it) => [it, fate.mortal(module[it])])) };
    },
  };
  return fate;
});

vi.mock('@advisor-kit/runtime/session/advance', (load) => fate.module(load, ['advance']));
vi.mock('@advisor-kit/runtime/session/outbox', (load) =>
  fate.module(load, ['claimMessage', 'settleMessage']),
);
vi.mock('@advisor-kit/runtime/session/events', (load) =>
  fate.module(load, ['holdForDriver', 'nudge']),
);
vi.mock('@advisor-kit/runtime/session/handle', (load) => fate.module(load, ['handle']));
vi.mock('@advisor-kit/runtime/lead/lifecycle', (load) => fate.module(load, ['updateDriver']));

const story: [prompt: RegExp, reply: string, verdict: string][] = [
  [/Carry on/, 'JSON or YAML?', verdict('answer', 'Use JSON.')],
  [/Use JSON/, "Say go and I'll add tests.", verdict('trigger', 'go')],
  [/^go$/, 'The tests are written.', verdict('suggestion')],
  [/^run the tests$/, 'Nothing is left.', verdict('nothing_left')],
  [/^what's next$/, 'Nothing is left.', verdict('nothing_left')],
];

/**
 * A connection that dies with its process, and whose locks do too. It dies once for each message:
 * after two deaths before two keystrokes, nobody can tell what was typed, and the lead holds.
 */
function mortalHerdr({ herdr, server, agent }, diedAt: Set<number>) {
  function step() {
    const message = agent.submitted.length;
    if (fate.steps >= 0 && diedAt.has(message)) return;
    if (fate.steps === 0) diedAt.add(message);
    fate.step();
  }
  const client = createClient((request, listener) => {
    if (/prompt|send_/.test(request.method) || fate.steps < 0) step();
    return server.transport(request, listener);
  });
  async function write(key, attempt) {
    step();
    await herdr.store.write(key, attempt);
    step();
  }
  const tryLock = async () => ({ release: async () => {} });
  return { client, store: { ...herdr.store, tryLock, write } };
}

// A life of `steps` gets a little further than the last, so one run dies all along the story.
const lives = fc.array(
  fc.record({ steps: fc.nat(24), downMs: fc.constantFrom(0, 200, 3000, 60_000) }),
  {
    minLength: 40,
    maxLength: 40,
  },
);

test.each(fc.sample(lives, 6).map((plan, run) => ({ plan, run })))(
  'a supervisor that keeps dying loses and repeats nothing, run $run',
  async ({ plan }) => {
    const world = await useLedWorld();
    const { agent, advisor, clock, start, until, lead } = world;
    agent.respond = (prompt) => {
      const text = story.find(([pattern]) => pattern.test(prompt))?.[1];
      return { text, workMs: 2000, suggestion: prompt === 'go' ? 'run the tests' : undefined };
    };
    advisor.script = (request) => story.find(([, reply]) => replyIn(request).includes(reply))[2];
    fate.steps = Number.POSITIVE_INFINITY;
    await start();

    let deaths = 0;
    const diedAt = new Set<number>();
    const hasEnded = () => world.shown.bells > 0;
    for (const { steps, downMs } of [...plan, { steps: Number.POSITIVE_INFINITY, downMs: 0 }]) {
      fate.steps = steps;
      await until(hasEnded, mortalHerdr(world, diedAt)).catch((error) => {
        if (error.message !== 'killed') throw error;
        deaths++;
      });
      if ((await lead()).state !== 'leading') break;
      await clock.sleep(downMs);
    }
    fate.steps = Number.POSITIVE_INFINITY;

    expect((await lead()).reason).toContain('Nothing is left.');
    expect(deaths).toBeGreaterThan(5);
    expect(agent.submitted).toEqual(story.map(([prompt]) => expect.stringMatching(prompt)));
    expect([advisor.requests.length, agent.draft, agent.violations]).toEqual([
      story.length,
      '',
      [],
    ]);
    expect(await lead()).toMatchObject({ state: 'done', turns: story.length });
  },
);
