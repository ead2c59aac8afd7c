import { waitFor } from '@advisor-kit/testkit';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { consult } from '../consult/consult.js';
import { conversation as c, endTurn, hooks, useWorld, verdict } from '../lead/fixtures/world.js';
import { answerLead, pauseLead, resumeLead, stopLead, updateDriver } from '../lead/lifecycle.js';
import { listLeads } from '../lead/view.js';
import { stopEverything } from '../report/stop.js';
import { addNotes } from '../review/control.js';
import { pendingNotes } from '../review/outbox.js';
import { reviewIsOn, turnReviewOn } from '../review/state.js';
import { turnLogOf } from '../watch/conversation.js';
import { advance, hasChanged, waitForChange } from './advance.js';
import { holdForDriver, isOurPrompt, nudge, recordTurn, releaseDriverHold } from './events.js';
import { handle } from './handle.js';
import { claimMessage, settleMessage } from './outbox.js';

const herdr = { driver: 'herdr' };
const interrupted = (kit) => handle(kit, c, { type: 'interrupted' }, hooks);
const turnStarted = async (kit, prompt) =>
  (await handle(kit, c, { type: 'turn_started', prompt }, hooks)).startedBy;
const offer = "Say go and I'll start.";

async function withPending(options) {
  const world = await useWorld(options);
  world.script(verdict('trigger', 'go'));
  const { message } = await endTurn(world.kit, c, world.turn(offer), hooks);
  return { ...world, id: message.id };
}

test('one turn seen by several drivers at once gets one call and one claim', async () => {
  const { kit, turn, script, calls, deliver } = await useWorld();
  script(verdict('probe'));
  const same = turn('Done.');
  const answers = await Promise.all([1, 2, 3].map(() => endTurn(kit, c, same, hooks)));
  const claims = await Promise.all(answers.map(({ message }) => claimMessage(kit, c, message.id)));
  await settleMessage(kit, c, answers[0].message.id, 'delivered');

  expect(claims.filter(Boolean)).toHaveLength(1);
  expect(await deliver(await endTurn(kit, c, same, hooks))).toBeUndefined();
  expect(calls).toHaveLength(1);
});

describe('while the advisor thinks, nothing is sent after', () => {
  test.each([
    ['a new prompt', ({ kit }) => turnStarted(kit, 'wait'), 'leading'],
    ['Esc', ({ kit }) => interrupted(kit), 'paused'],
    [
      'an interrupted turn',
      ({ kit, turn }) => recordTurn(kit, c, turn('', { ending: 'interrupted' }), hooks),
      'paused',
    ],
    ['pause', ({ kit }) => pauseLead(kit, c), 'paused'],
    ['stop', ({ kit }) => stopLead(kit, c), 'stopped'],
  ])('%s', async (_, act, state) => {
    const world = await useWorld();
    world.script({ hang: true });
    const playing = world.play(offer);
    await waitFor(() => world.calls.length > 0, { intervalMs: 10 });
    await act(world);

    expect(await playing).toBeUndefined();
    expect(await world.view()).toMatchObject({ state, pending: undefined });
    expect(world.calls).toHaveLength(1);
  });
});

test('a verdict that arrives just after a newer turn is thrown away', async () => {
  const { kit, play, turn } = await useWorld();
  const late = async () => {
    await recordTurn(kit, c, turn('Never mind.'), hooks);
    return verdict('trigger', 'go');
  };
  expect(await play(offer, [late, verdict('probe')])).toBe("what's next");
});

test('Esc keeps the pending message in view, and only the user can resume', async () => {
  const { kit, agent, id, view, deliver, calls } = await withPending();
  await interrupted(kit);
  await pauseLead(agent, c);
  expect(await claimMessage(kit, c, id)).toBeUndefined();
  expect((await view()).pending.text).toBe('go');
  await expect(resumeLead(agent, c)).rejects.toMatchObject({ code: 'user_only' });

  await resumeLead(kit, c);
  expect([await deliver(), calls.length]).toEqual(['go', 1]);
});

test("a pause outlasts the user's own turns, and resume judges the newest", async () => {
  const { kit, play, deliver, calls } = await withPending();
  await pauseLead(kit, c);
  expect(await play('I did it my way.', verdict('probe'))).toBeUndefined();
  await resumeLead(kit, c);
  expect(await deliver()).toBe("what's next");
  expect(calls[1].userText).toContain('my way');
});

test('an agent lifts its own pause, but no hold, and starts no lead from a led turn', async () => {
  const { agent, play, start, kit } = await useWorld();
  await pauseLead(agent, c);
  expect((await resumeLead(agent, c)).state).toBe('leading');
  await play('May I?', verdict('hold'));
  await pauseLead(agent, c);
  await expect(resumeLead(agent, c)).rejects.toMatchObject({ code: 'user_only' });
  await expect(answerLead(agent, c, 'yes')).rejects.toMatchObject({ code: 'user_only' });

  await resumeLead(kit, c);
  await play('Done.', verdict('probe'));
  await stopLead(agent, c);
  await expect(start({}, agent)).rejects.toThrow('cannot start another');
  await turnStarted(kit, 'Lead me again.');
  await expect(start({ limits: { turns: 101 } }, agent)).rejects.toThrow('Only the user');
  expect((await start({ limits: { turns: 3 } }, agent)).caps.turns).toBe(3);
  expect(await listLeads(kit, { all: true })).toHaveLength(2);
});

test('a claimed message is never offered again, and an unconfirmed one holds until it shows', async () => {
  const { kit, id, view } = await withPending();
  await claimMessage(kit, c, id);
  expect(await advance(kit, c, hooks)).toMatchObject({ kind: 'verify', message: { id } });
  await settleMessage(kit, c, id, 'unsent');
  expect((await advance(kit, c, hooks)).kind).toBe('deliver');
  await claimMessage(kit, c, id);
  await settleMessage(kit, c, id, 'unconfirmed', 'the box stayed empty');
  expect(await advance(kit, c, hooks)).toMatchObject({
    on: 'user',
    reason: expect.stringContaining('box stayed empty'),
  });

  expect(await turnStarted(kit, 'go')).toBe('kit');
  expect(await view()).toMatchObject({ state: 'leading', turns: 1 });
});

test('a driver that dies at any point and starts over sends each message exactly once', async () => {
  const { kit, script, calls } = await useWorld({ config: 'lead: {maxTurns: 1000}' });
  script(() => verdict('answer', `Step ${calls.length}.`));
  const typed = [];
  let turns = 0;

  async function drive(turn, lives) {
    const survives = () => lives-- > 0;
    if (survives()) await recordTurn(kit, c, turn, hooks);
    while (survives()) {
      const { kind, message } = await advance(kit, c, hooks);
      if (kind === 'wait' || !survives()) return;
      if (kind === 'deliver') {
        const { text } = await claimMessage(kit, c, message.id);
        if (survives()) typed.push(text);
      }
      const outcome = typed.includes(message.text) ? 'delivered' : 'unsent';
      if (survives()) await settleMessage(kit, c, message.id, outcome);
    }
  }
  await fc.assert(
    fc.asyncProperty(fc.array(fc.nat(5), { maxLength: 4 }), async (deaths) => {
      const toolCalls = [{ name: 'Read', input: String(++turns), result: '' }];
      const turn = {
        id: `t${turns}`,
        startedBy: 'kit',
        prompt: '',
        reply: '?',
        toolCalls,
        ending: 'finished',
      };
      for (const lives of [...deaths, 100]) await drive(turn, lives);
      expect([typed.length, new Set(typed).size, calls.length]).toEqual([turns, turns, turns]);
    }),
    { numRuns: 20 },
  );
});

test('tells our prompt from the same word typed by the user', async () => {
  const { kit, id, play } = await withPending();
  expect(await isOurPrompt(kit, c, 'go')).toBe(false);
  await claimMessage(kit, c, id);
  const wrapped = ['go\n', '<hook_prompt id="x">go</hook_prompt>', 'Stop hook feedback:\ngo'];
  for (const prompt of wrapped) expect(await isOurPrompt(kit, c, prompt)).toBe(true);
  for (const prompt of ['go away', 'then: go'])
    expect(await isOurPrompt(kit, c, prompt)).toBe(false);
  await play('May I?', verdict('hold'), { startedBy: 'kit' });
  expect(await isOurPrompt(kit, c, 'go')).toBe(false);
});

test("a driver's hold keeps the message, is told once, and wakes a waiter when it lifts", async () => {
  const { kit, deliver, events } = await withPending();
  for (const reason of ['A draft.', 'Still a draft.'])
    await holdForDriver(kit, c, { cause: 'draft', reason });
  const next = await advance(kit, c, hooks);
  await releaseDriverHold(kit, c, 'dialog');
  expect([next.kind, hasChanged(kit, next), (await events('hold')).length]).toEqual([
    'wait',
    false,
    1,
  ]);

  await Promise.all([waitForChange(kit, next), releaseDriverHold(kit, c, 'draft')]);
  expect(await deliver()).toBe('go');
});

test('a nudge starts an idle worker once, without a call', async () => {
  const { kit, deliver, calls } = await useWorld({ constraints: ['No new dependencies'] });
  await nudge(kit, c);
  await nudge(kit, c);
  expect(await deliver()).toMatch(/Ship the parser.*No new dependencies/s);
  expect([await deliver(), calls.length]).toEqual([undefined, 0]);
});

test('a worker has one lead under all its names, and hooks stand down under Herdr', async () => {
  const { kit, start, turn, calls } = await useWorld();
  const pane = { host: 'herdr', session: 'terminal-1' };
  const later = { host: 'codex', session: 'two' };
  const inPane = (more) => start({ conversation: pane, driver: { kind: 'herdr' }, ...more });
  const exists = { code: 'lead_exists' };
  await expect(start()).rejects.toMatchObject(exists);
  await expect(inPane({ aliases: [c.session] })).rejects.toMatchObject(exists);
  const results = await Promise.allSettled([inPane(), inPane()]);
  expect(results.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);

  await expect(updateDriver(kit, pane, { aliases: [c.session] })).rejects.toMatchObject(exists);
  await updateDriver(kit, pane, { aliases: [later.session] });
  await expect(start({ conversation: later })).rejects.toMatchObject(exists);
  expect((await endTurn(kit, later, turn('Done.'), hooks)).kind).toBe('stand_down');
  expect((await advance(kit, later, herdr)).kind).toBe('wait');
  expect((await endTurn(kit, { ...c, session: 'other' }, turn('Done.'), hooks)).kind).toBe('idle');
  expect(calls).toHaveLength(0);
});

test('a session of unknown host binds at its first turn', async () => {
  const { play, view } = await useWorld({ conversation: { ...c, host: 'unknown' } });
  expect(await play('Done.', verdict('probe'))).toBe("what's next");
  expect((await view()).conversation).toEqual(c);
});

describe('review notes', () => {
  const raise = (kit, text) =>
    addNotes(kit, c, [{ severity: 'nit', text, state: 'pending' }], { source: 'test' });

  test('wait behind a bare word, and travel once with the next labelled message', async () => {
    const { kit, play, deliver } = await useWorld();
    await raise(kit, 'The cache key is misspelt.');
    expect(await deliver()).toBeUndefined();
    expect(await play(offer, verdict('trigger', 'go'))).toBe('go');
    expect(await play('Which?', verdict('answer', 'A map.'))).toMatch(/A map.*misspelt/s);
    expect(await play('Which?', verdict('answer', 'A list.'))).not.toContain('misspelt');
  });

  test('go alone without a lead, and come back from a message that was dropped', async () => {
    const { kit, deliver } = await useWorld();
    await stopLead(kit, c);
    await raise(kit, 'The cache key is misspelt.');
    const { message } = await advance(kit, c, hooks);
    await claimMessage(kit, c, message.id);
    await settleMessage(kit, c, message.id, 'dropped');
    expect(await deliver()).toContain('misspelt');
    expect([await pendingNotes(kit, c), await deliver()]).toEqual([undefined, undefined]);
  });
});

test('stop ends leads, review, queued messages and a consult in flight', async () => {
  const { kit, id, script, calls, view } = await withPending();
  await turnReviewOn(kit);
  script({ hang: true });
  const asking = consult(kit, { question: 'Which index?' }).catch((error) => error.code);
  await waitFor(() => calls.length > 1, { intervalMs: 10 });

  expect((await stopEverything(kit)).leads).toEqual([(await view()).id]);
  expect(await asking).toBe('cancelled');
  expect([await claimMessage(kit, c, id), await reviewIsOn(kit)]).toEqual([undefined, false]);
});

test('an answered dialog stops showing in the status at once', async () => {
  const { kit } = await useWorld();
  const unled = { ...c, session: 'unled' };
  await turnReviewOn(kit, {});
  await handle(kit, unled, { type: 'waiting_for_user', reason: 'Approve it?' }, hooks);
  expect(turnLogOf(kit, unled).has('waiting')).toBe(true);
  await handle(kit, unled, { type: 'user_answered' }, hooks);
  expect(turnLogOf(kit, unled).has('waiting')).toBe(false);
});
