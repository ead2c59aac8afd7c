import { pauseLead, resumeLead, stopLead } from '@advisor-kit/runtime/lead/lifecycle';
import { inOrder } from '@advisor-kit/testkit/models';
import { describe, expect, test } from 'vitest';
import { minutes, seconds, useLedWorld } from './fixtures/led-world.js';
import { verdict } from './fixtures/verdicts.js';

const forever = { workMs: Number.POSITIVE_INFINITY };
const answer = verdict('answer', 'Use JSON.');
const hold = verdict('hold');

/** The first verdict is an answer, and `meanwhile` happens while the advisor thinks about it. */
async function thinking(kind, meanwhile) {
  const world = await useLedWorld(kind);
  world.advisor.script = inOrder(async () => (await meanwhile(world)) ?? answer, hold);
  await world.start('JSON or YAML?');
  return world;
}

describe.each(['claude', 'codex'])('%s', (kind) => {
  test.each([
    ['draft', (agent) => agent.type('wait, I'), (agent) => agent.clearDraft()],
    ['dialog', (agent) => agent.openDialog(), (agent) => agent.set({ overlay: undefined })],
    [
      'unrecognised',
      (agent) => agent.set({ overlay: ['A new version is out', '> Update now'] }),
      (agent) => agent.set({ overlay: undefined }),
    ],
  ])('a %s gets no key, holds once, and delays the message', async (cause, appear, vanish) => {
    const world = await thinking(kind, ({ agent }) => appear(agent));
    const { agent, advisor, server, shown, pane, pass, until, lead } = world;
    await pass(minutes(3));
    expect(await lead()).toMatchObject({ state: 'held', hold: { cause } });
    expect([agent.inputs, shown.bells, server.notifications.length]).toEqual([[], 1, 1]);
    expect(pane.metadata).toMatchObject({ title: 'advisor: waiting' });
    vanish(agent);
    await until(() => advisor.requests.length === 2);
    expect(agent.submitted.slice(1)).toEqual([expect.stringContaining('Use JSON.')]);
    expect(agent.violations).toEqual([]);
  });

  test('Esc pauses the lead until the user resumes it', async () => {
    const { kit, agent, start, pass, until, lead, conversation } = await useLedWorld(kind);
    await start(forever);
    agent.finish({ ending: 'interrupted' });
    await pass(minutes(5));
    expect([(await lead()).state, agent.inputs]).toEqual(['paused', []]);
    await resumeLead(kit, conversation());
    await until(() => agent.submitted.length === 2);
    expect(agent.submitted[1]).toContain('Carry on');
  });
});

test.each([true, false])(
  'Esc that takes our prompt back pauses (still in the box: %s)',
  async (kept) => {
    const { agent, pass, until, lead } = await thinking('claude', () => {});
    agent.respond = () => forever;
    await until(async () => (await lead()).turns === 1);
    const inputs = [...agent.inputs];
    const history = agent.history.slice(0, 4);
    agent.set({ history, working: false, draft: kept ? agent.submitted[1] : '' });
    await pass(minutes(2));
    expect([(await lead()).state, agent.inputs]).toEqual(['paused', inputs]);
  },
);

test('an Esc from before the lead began does not pause it', async () => {
  const { agent, start, until } = await useLedWorld();
  agent.respond = () => forever;
  agent.submit('Write the parser');
  agent.finish({ ending: 'interrupted' });
  await start();
  await until(() => agent.submitted.length === 2);
  expect(agent.submitted[1]).toContain('A parser');
});

test('clearing the conversation pauses the lead and drops its verdict', async () => {
  const { agent, pass, lead } = await thinking('claude', ({ agent }) =>
    agent.set({ history: [' Claude Code v2.1.358', '', '❯ /clear'] }),
  );
  await pass(minutes(2));
  expect(await lead()).toMatchObject({ state: 'paused', pending: undefined });
  expect(agent.inputs).toEqual([]);
});

test.each([
  ['the user starts a turn', ({ agent }) => agent.submit('Use TOML')],
  ['the worker goes on by itself', ({ agent }) => agent.work({ text: 'I chose TOML.' })],
  [
    'a whole turn passes',
    ({ agent }) => {
      agent.submit('Use TOML');
      agent.finish();
    },
  ],
])('a verdict is dropped when %s while the advisor thinks', async (_, meanwhile) => {
  const { agent, advisor, untilState } = await thinking('claude', meanwhile);
  await untilState('held');
  expect([agent.inputs, advisor.requests.length]).toEqual([[], 2]);
});

test('a call that hangs is cancelled when the user starts a turn', async () => {
  const { untilState, lead } = await thinking('claude', ({ agent }) => {
    agent.submit('Use TOML');
    return { hang: true };
  });
  await untilState('held');
  expect((await lead()).hold.cause).toBe('advisor');
});

test.each([pauseLead, stopLead])('nothing is sent after %o', async (control) => {
  const { agent, pass } = await thinking('claude', async ({ kit, conversation }) => {
    await control(kit, conversation());
  });
  await pass(minutes(1));
  expect(agent.inputs).toEqual([]);
});

test('prose that Herdr takes for a dialog gets no key, and the hold names the rule', async () => {
  const { agent, start, untilState, lead } = await useLedWorld('codex');
  agent.set({ status: { state: 'blocked', rule: 'yes_no_prompt' } });
  await start('The installer asks "Continue? [y/n]".');
  await untilState('held');
  expect((await lead()).reason).toContain('Its rule "yes_no_prompt" matched.');
  expect(agent.inputs).toEqual([]);
});

test.each([
  ['agent_blocked', 1, 'advisor', 2],
  ['agent_not_ready', 99, 'refused', 1],
])('%s, %i times: the hold is %s after %i prompts', async (code, times, cause, prompts) => {
  const { agent, server, untilState, lead } = await thinking('claude', () => {});
  let refused = 0;
  server.intercept = ({ method }) =>
    method === 'agent.prompt' && refused++ < times ? code : undefined;
  await untilState('held');
  expect([(await lead()).hold.cause, agent.submitted.length]).toEqual([cause, prompts]);
  expect(server.requestsFor('pane.send_input')).toEqual([]);
});

test('a message that never arrives holds the lead, and is not counted', async () => {
  const { untilState, lead } = await thinking('claude', ({ agent }) =>
    agent.set({ dropPastes: 9 }),
  );
  await untilState('held');
  expect(await lead()).toMatchObject({ hold: { cause: 'undelivered' }, turns: 0 });
});

test('a suggestion that comes a moment after the turn is accepted with Right', async () => {
  const { agent, advisor, clock, start, untilState } = await useLedWorld();
  advisor.script = inOrder(verdict('suggestion'), hold);
  await start({ text: 'Written.', workMs: seconds(1) });
  clock.after(seconds(2), () => agent.set({ suggestion: 'run the tests' }));
  await untilState('held');
  expect([agent.inputs, agent.submitted[1]]).toEqual([['key:right', 'key:enter'], 'run the tests']);
});

test.each(['probe', 'nothing_left'])(
  'a suggestion that comes before a verdict of %s is judged, and taken',
  async (action) => {
    const { agent, advisor, start, untilState, lead } = await useLedWorld();
    const late = () => {
      agent.set({ suggestion: 'run the tests' });
      return verdict(action);
    };
    advisor.script = inOrder(late, verdict('suggestion'), hold);
    await start('Written.');
    await untilState('held');
    expect(advisor.requests[1].userText).toMatch(/suggested prompt on screen:\n`+\nrun the tests/);
    expect([agent.inputs, agent.submitted[1]]).toEqual([
      ['key:right', 'key:enter'],
      'run the tests',
    ]);
    expect((await lead()).decisions.map((it) => it.action)).toEqual(['suggestion', 'hold']);
  },
);

test('a late suggestion that the advisor turns down costs one call, and a risky one is held', async () => {
  const { agent, advisor, start, untilState, lead } = await useLedWorld();
  const suggests = (suggestion) => () => {
    agent.set({ suggestion });
    return verdict('probe');
  };
  advisor.script = inOrder(
    suggests('thanks'),
    verdict('probe'),
    suggests('git push --force'),
    verdict('suggestion'),
  );
  await start('Written.');
  await untilState('held');
  expect([agent.submitted.slice(1), advisor.requests.length]).toEqual([["what's next"], 4]);
  expect((await lead()).hold.cause).toBe('risk');
});

test('an answer outranks a suggestion that comes while the advisor thinks, and costs no call', async () => {
  const { agent, advisor, untilState } = await thinking('claude', ({ agent }) =>
    agent.set({ suggestion: 'run the tests' }),
  );
  await untilState('held');
  expect(agent.submitted.slice(1)).toEqual([expect.stringMatching(/^\[advisor\].*Use JSON\.$/s)]);
  expect([agent.inputs.includes('key:right'), advisor.requests.length]).toEqual([false, 2]);
});

test('a risky offer is held although the advisor says go', async () => {
  const { agent, advisor, start, untilState, lead } = await useLedWorld();
  advisor.script = () => verdict('trigger', 'go');
  await start("Say go and I'll drop the production table.");
  await untilState('held');
  expect([(await lead()).hold.cause, agent.inputs]).toEqual(['risk', []]);
});
