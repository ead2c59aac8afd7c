import { startLead } from '@advisor-kit/runtime/lead/lifecycle';
import { pendingNotes } from '@advisor-kit/runtime/review/outbox';
import { turnReviewOn } from '@advisor-kit/runtime/review/state';
import { submitTurn } from '@advisor-kit/runtime/review/submit';
import { waitFor } from '@advisor-kit/testkit';
import { inOrder } from '@advisor-kit/testkit/models';
import { expect, test } from 'vitest';
import { createTranscripts } from '../transcripts.js';
import { minutes, seconds, useLedWorld } from './fixtures/led-world.js';
import { isReview, verdict } from './fixtures/verdicts.js';
import { locate } from './worker.js';

const probe = verdict('probe');
const hold = verdict('hold');

test.each([
  [
    'a move, with another agent at its old id',
    ({ server, pane, addAgent }) => {
      const { id } = pane;
      server.move(pane);
      addAgent('claude').id = id;
    },
  ],
  ['a restart of Herdr', ({ server }) => server.restart(seconds(40))],
  [
    "two seconds off Herdr's list",
    ({ agent, clock }) => {
      agent.set({ status: { state: 'absent' } });
      clock.after(seconds(2), () => agent.set({ status: undefined }));
    },
  ],
  ['its conversation reopened in a new process', ({ agent }) => agent.launch(['claude'])],
])('the worker is followed through %s, and gets its message once', async (_, upset) => {
  const world = await useLedWorld();
  const { kit, herdr, pane, agent, advisor, server, start, until, pass } = world;
  advisor.script = inOrder(() => {
    upset(world);
    return probe;
  }, hold);
  await start('Done.');
  await until(() => advisor.requests.length === 2);
  await pass(minutes(1));
  expect(agent.submitted).toEqual(['Write the parser', "what's next"]);
  expect(server.panes.filter(({ terminal }) => terminal.inputs.length > 0)).toEqual([pane]);
  const again = startLead(kit, { ...(await locate(kit, herdr, pane.id)), goal: 'Another' });
  await expect(again).rejects.toMatchObject({ code: 'lead_exists' });
});

test("another conversation in the worker's pane gets nothing", async () => {
  const { agent, advisor, start, pass, lead } = await useLedWorld();
  advisor.script = () => {
    agent.close();
    agent.launch(['claude']);
    return probe;
  };
  await start('Done.');
  await pass(minutes(2));
  expect([(await lead()).hold.cause, agent.inputs]).toEqual(['gone', []]);
});

test('a hold is announced once, across restarts of the supervisor', async () => {
  const { agent, server, shown, start, pass, endSupervisor } = await useLedWorld();
  await start('Which licence?');
  await pass(minutes(1));
  await endSupervisor();
  await pass(minutes(1));
  expect(server.notifications).toMatchObject([
    { title: 'The lead is waiting', body: 'The test is over.' },
    { title: 'The lead has no supervisor' },
  ]);
  agent.submit('MIT');
  await pass(minutes(1));
  expect([server.notifications.length, shown.bells]).toEqual([3, 2]);
});

const resetsIn = (clock, wait) =>
  new Date(clock.now() + wait)
    .toLocaleTimeString('en-US', { timeStyle: 'short' })
    .replace(/\s/, ' ');

async function limited(kind, rowsFor) {
  const world = await useLedWorld(kind);
  const { agent, clock, start, untilState } = world;
  await start({ workMs: Number.POSITIVE_INFINITY });
  const history = [...agent.history, ...rowsFor(resetsIn(clock, minutes(10)))];
  agent.set({ working: false, history });
  await untilState('held');
  await world.pass(minutes(9));
  expect([(await world.lead()).hold.cause, agent.inputs]).toEqual(['worker_quota', []]);
  return world;
}

const claudeLimit = (time) =>
  `  ⎿  You've hit your 5-hour limit · resets ${time.replace(' ', '').toLowerCase()}`;

test.each([
  ['claude', (time) => [claudeLimit(time)]],
  ['codex', (time) => [`■ You’ve hit your usage limit. Try again at ${time}.`]],
])('%s is asked to carry on once its usage limit has reset', async (kind, rowsFor) => {
  const { agent, advisor, pass } = await limited(kind, rowsFor);
  await pass(minutes(2));
  expect(agent.submitted.slice(1)).toEqual([expect.stringContaining('Carry on')]);
  expect(advisor.requests).toHaveLength(1);
});

test('a host that goes on by itself after the reset is not prompted too', async () => {
  const { agent, advisor, pass } = await limited('claude', (time) => [
    claudeLimit(time),
    '∷ Usage limit reached · set to continue automatically at that time',
  ]);
  await pass(minutes(2));
  agent.work({ text: 'The parser is written.' });
  await pass(minutes(3));
  expect([agent.inputs, advisor.requests.length]).toEqual([[], 1]);
});

test.each([false, true])(
  "review's note rides with the lead, once (hooks too: %s)",
  async (hooks) => {
    const { kit, scratch, agent, advisor, transcribe, start, untilState, conversation } =
      await useLedWorld();
    await turnReviewOn(kit, {});
    const notes = JSON.stringify({ notes: [{ severity: 'nit', text: 'Name the magic number.' }] });
    const own = { host: 'claude-code', session: 'own' };
    const reviewed = () => pendingNotes(kit, hooks ? own : conversation());
    const decide = inOrder(
      async () => (await waitFor(reviewed)) && verdict('doubt', 'Test it.'),
      hold,
    );
    advisor.script = (request) => (isReview(request) ? notes : decide(request));
    scratch.write({ 'parser.js': 'export const size = 42;\n' });
    const reply = 'I wrote the parser, and it reads every file in the folder.';
    if (hooks) {
      transcribe('own', 'Write the parser', reply);
      const { turn } = await createTranscripts(kit, 'claude').lastTurn('own');
      await submitTurn(kit, own, {
        ...turn,
        toolCalls: [{ name: 'Write', input: '', result: '' }],
      });
    }
    await start(reply);
    await untilState('held');
    expect(agent.submitted.slice(1)).toEqual([expect.stringMatching(/Test it\..*magic number/s)]);
    const reviewsOfFirstTurn = advisor.requests.filter(
      (it) => isReview(it) && it.userText.includes(reply),
    );
    expect(reviewsOfFirstTurn).toHaveLength(1);
  },
);
