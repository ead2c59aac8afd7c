import { stopLead } from '@advisor-kit/runtime/lead/lifecycle';
import { readJournal } from '@advisor-kit/runtime/system/journal';
import { inOrder } from '@advisor-kit/testkit/models';
import { describe, expect, test } from 'vitest';
import { askPane } from '../ask.js';
import { endMarker } from '../panes.js';
import { minutes, seconds, useLedWorld } from './fixtures/led-world.js';
import { verdict } from './fixtures/verdicts.js';
import { openSupervisor } from './start.js';

const ask = ({ kit, herdr, pane }, question = 'Which parser?') =>
  askPane(kit, herdr, { question, pane: pane.id, via: 'codex', model: 'gpt-6-astra' });

describe('the room beside the worker', () => {
  /** One lead, whose supervisor leaves these rows in its shell. */
  async function leadOnce(world, rows) {
    const { kit, herdr, server, start, lead, conversation } = world;
    await start();
    await openSupervisor(kit, herdr, await lead());
    await stopLead(kit, conversation());
    server.panes.at(-1).terminal.history = rows;
    return server.panes.at(-1);
  }
  const ended = ['lead-1 is stopped. More: advisor report', endMarker];

  test.each([
    ['an advisor and three leads', true, 3],
    ['three leads', false, 2],
  ])('%s leave the worker half', async (_, asks, panes) => {
    const world = await useLedWorld();
    const { server, pane } = world;
    const whole = server.roomOf(pane);
    if (asks) await ask(world);
    for (const rows of [
      ended,
      ['The supervisor has ended. See: advisor status', endMarker],
      ended,
    ]) {
      await leadOnce(world, rows);
      expect(server.roomOf(pane)).toEqual({ ...whole, columns: whole.columns / 2 });
    }
    expect(server.panes).toHaveLength(panes);
  });

  test.each([
    ['whose shell the user has used', (it) => it.history.push('$ make &', '[1] 77')],
    ['that runs a program', (it) => it.launch(['vim'])],
  ])('a pane %s stays open, and shares its column', async (_, use) => {
    const world = await useLedWorld();
    const first = await leadOnce(world, [...ended]);
    use(first.terminal);
    await leadOnce(world, ended);
    await ask(world);
    expect(world.server.panes).toContain(first);
    expect(world.server.roomOf(world.pane).columns).toBe(88);
  });
});

describe("the worker's pane is closed", () => {
  const reply = 'I wrote the parser, and it reads every file in the folder.';

  async function closed({ withTranscript = true, id = undefined } = {}) {
    const world = await useLedWorld();
    const { server, pane, agent, advisor, addAgent, transcribe, start, untilState } = world;
    if (withTranscript) transcribe('own', 'Write the parser', reply);
    agent.set({ conversation: id });
    let history;
    advisor.script = inOrder(async () => {
      history = agent.history;
      await server.close(pane);
      return verdict('probe');
    }, verdict('hold'));
    await start(reply);
    await untilState('held');
    function reopen(fields = {}, options = {}) {
      const other = addAgent('claude', options);
      other.terminal.set({ history: [...history], ...fields });
      return other;
    }
    return { ...world, reopen };
  }

  test.each([
    ['its transcript', {}],
    ["Herdr's record", { withTranscript: false, id: 'own' }],
  ])('the lead follows the conversation to another pane, by %s', async (_, known) => {
    const { reopen, addAgent, pass, lead, server, pane } = await closed(known);
    expect((await lead()).reason).not.toContain(pane.id);
    const bystander = addAgent('claude');
    const other = reopen({ conversation: known.id });
    await pass(seconds(10));
    expect([other.terminal.submitted, bystander.terminal.inputs]).toEqual([["what's next"], []]);
    expect(server.paneInfo(other).tokens).toHaveProperty('advisor');
  });

  test.each([
    ['only the same words', { withTranscript: false }, ({ reopen }) => [reopen()]],
    ['another folder', {}, ({ reopen }) => [reopen({}, { cwd: '/elsewhere' })]],
    ['two windows on it', {}, ({ reopen }) => [reopen(), reopen()]],
  ])('with %s, nothing is typed', async (_, known, open) => {
    const world = await closed(known);
    const others = open(world);
    await world.pass(minutes(1));
    expect(others.flatMap(({ terminal }) => terminal.inputs)).toEqual([]);
    expect((await world.lead()).hold.cause).toBe('gone');
  });

  test('a new supervisor opens beside the new pane, or says what to do', async () => {
    const { kit, herdr, reopen, lead, endSupervisor, server } = await closed();
    await endSupervisor();
    const open = async () => openSupervisor(kit, herdr, await lead());
    await expect(open()).rejects.toMatchObject({ remedy: expect.stringContaining('Reopen') });
    const other = reopen();
    await open();
    expect(server.requestsFor('pane.split')).toMatchObject([{ target_pane_id: other.id }]);
  });
});

describe("the worker's mark", () => {
  async function marked() {
    const world = await useLedWorld();
    await world.start({ workMs: Number.POSITIVE_INFINITY });
    await world.pass(minutes(10));
    const shown = () => world.server.paneInfo(world.pane);
    expect(shown().tokens).toEqual({ advisor: 'leading' });
    return { ...world, shown };
  }

  test('goes with a supervisor that is hung up on, and the user is told', async () => {
    const { kit, server, shown, endSupervisor } = await marked();
    await endSupervisor();
    expect(shown()).toMatchObject({ tokens: undefined, title: 'advisor: no supervisor' });
    const resume = expect.stringContaining('advisor lead resume');
    expect(server.notifications).toMatchObject([{ body: resume }]);
    expect((await readJournal(kit)).at(-1)).toMatchObject({ event: 'stalled', text: resume });
  });

  test('expires when no supervisor renews it', async () => {
    const { clock, shown } = await marked();
    await clock.sleep(minutes(3));
    expect(shown().tokens).toBeUndefined();
  });
});

test('a Codex that Herdr calls `unknown` is led', async () => {
  const { server, agent, advisor, start, untilState } = await useLedWorld('codex');
  server.quirks.idleCodexIsUnknown = true;
  advisor.script = inOrder(verdict('probe'), verdict('hold'));
  await start('Done.');
  await untilState('held');
  expect(agent.submitted).toEqual(['Write the parser', "what's next"]);
});

test("the lead is shown its worker's latest consults, and no other worker's", async () => {
  const world = await useLedWorld();
  const { advisor, addAgent, start, untilState } = world;
  for (const number of [1, 2, 3, 4]) await ask(world, `Question ${number}?`);
  await ask({ ...world, pane: addAgent('claude') }, 'Question of another?');
  await start('Done.');
  await untilState('held');
  const shown = advisor.requests[0].userText;
  expect(shown.match(/Question .*\?/g)).toEqual(['Question 2?', 'Question 3?', 'Question 4?']);
  expect(shown).toMatch(/Question 4\?\n`+\nDone\./);
});
