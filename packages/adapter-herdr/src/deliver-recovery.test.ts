import { describe, expect, test } from 'vitest';
import { deliver } from './deliver.js';
import { diesAt } from './fixtures/dying.js';
import { createWorld } from './fixtures/world.js';

describe('a stalled delivery', () => {
  test('a swallowed Enter is pressed once more, with no second paste', async () => {
    const { send, agent } = await createWorld();
    agent.swallowEnters = 1;
    expect((await send('Hello')).outcome).toBe('delivered');
    expect(agent.inputs).toEqual(['paste:Hello', 'key:enter', 'key:enter']);
  });

  test('Enter that never works is tried twice more, and then reported', async () => {
    const { send, agent } = await createWorld();
    agent.swallowEnters = 99;
    expect((await send('Hello')).problem.message).toContain('sitting in the input box');
    expect(agent.inputs).toEqual(['paste:Hello', 'key:enter', 'key:enter', 'key:enter']);
  });

  test('no Enter is pressed once the box holds anything else', async () => {
    const { send, agent, clock } = await createWorld();
    agent.swallowEnters = 1;
    clock.after(2000, () => agent.type(' and mine'));
    expect((await send('Hello')).outcome).toBe('unconfirmed');
    expect(agent.violations).toEqual([]);
  });

  test('a chip that cannot be our text gets no Enter and no second paste', async () => {
    const { send, agent, clock } = await createWorld();
    agent.swallowEnters = 1;
    clock.after(50, () => agent.set({ draft: '[Pasted text #4 +70 lines]' }));
    expect((await send('one\ntwo')).outcome).toBe('unconfirmed');
    expect(agent.inputs).toEqual(['paste:one\ntwo', 'key:enter']);
  });

  test('a prompt that Esc put back in the box stays there', async () => {
    const { send, agent, clock } = await createWorld();
    agent.respond = () => ({ silentMs: 1e9 });
    clock.after(1000, () => agent.set({ draft: 'Hello' }));
    expect((await send('Hello')).outcome).toBe('unconfirmed');
    expect(agent.submitted).toEqual(['Hello']);
  });

  test('a turn with no change of status is proved by the screen', async () => {
    const { send, agent, pane } = await createWorld();
    agent.set({ status: { state: 'idle' } });
    const { sequence } = pane;
    expect((await send('Hello')).outcome).toBe('delivered');
    expect([pane.sequence, agent.submitted]).toEqual([sequence, ['Hello']]);
  });

  test('a reply that pushes the prompt off the screen is proved by the emptied box', async () => {
    const { send, agent } = await createWorld();
    agent.respond = () => ({ text: 'row\n'.repeat(90), silentMs: 20, workMs: 10 });
    expect(await send('Hello')).toEqual({ outcome: 'delivered', proof: 'box' });
  });

  test('the transcript is proof where the screen gives none', async () => {
    const { send, agent } = await createWorld();
    agent.respond = () => ({ silentMs: 1e9 });
    const countInTranscript = async () => agent.submitted.length;
    expect(await send('Hello', { countInTranscript })).toEqual({
      outcome: 'delivered',
      proof: 'transcript',
    });
  });

  test('a lost paste is pasted once more, and submitted only after it shows', async () => {
    const { send, agent } = await createWorld();
    agent.dropPastes = 1;
    expect((await send('Hello')).outcome).toBe('delivered');
    expect(agent.submitted).toEqual(['Hello']);
  });

  test('pastes that are always discarded end unconfirmed', async () => {
    const { send, agent } = await createWorld();
    agent.dropPastes = 99;
    expect((await send('a line\n'.repeat(300))).outcome).toBe('unconfirmed');
    expect(agent.inputs.filter((input) => input.startsWith('paste'))).toHaveLength(2);
  });

  test('a turn that someone else started is not proof', async () => {
    const { send, agent, clock } = await createWorld();
    agent.dropPastes = 1;
    clock.after(1000, () => agent.submit('Hello there, from the user'));
    expect((await send('Hello')).outcome).toBe('unconfirmed');
  });

  test('a frozen agent gets the message once, and nothing on top of it', async () => {
    const { send, agent, clock } = await createWorld();
    agent.freeze(90_000);
    expect((await send('Hello')).outcome).toBe('unconfirmed');
    expect((await send('Another')).problem.code).toBe('frozen');
    await clock.sleep(90_000);
    expect(agent.submitted).toEqual(['Hello']);
  });

  test('a slow agent may be left with a spare copy, and the sender is told', async () => {
    const { send, agent } = await createWorld();
    agent.freeze(7000);
    expect((await send('Hello')).warning).toContain('unsent copy');
    expect(agent.submitted).toEqual(['Hello']);
  });

  test("a prompt whose reply from Herdr is lost isn't sent again", async () => {
    const { send, agent, server } = await createWorld();
    server.intercept = ({ method }) => (method === 'agent.prompt' ? 'drop_reply' : undefined);
    expect((await send('Hello')).outcome).toBe('delivered');
    expect(agent.inputs).toEqual(['paste:Hello', 'key:enter']);
  });
});

describe('a sender that dies', () => {
  const receipt = { sender: 'lead', id: 'turn 1' };

  test.each([{ text: 'Hello' }, { text: 'run the tests', suggestion: true }])(
    'at any request loses nothing and repeats nothing: %j',
    async (content) => {
      const message = { ...content, receipt };
      for (let fatal = 1, died = true; died; fatal++) {
        const { herdr, target, agent, server, clock } = await createWorld();
        agent.suggestion = 'run the tests';
        const doomed = diesAt(fatal, herdr, target, server);
        died = await deliver(doomed.herdr, doomed.target, message).then(
          () => false,
          () => true,
        );
        await clock.sleep(3000);

        expect((await deliver(herdr, target, message)).outcome).toBe('delivered');
        expect(agent.submitted).toEqual([content.text]);
      }
    },
  );

  test('can send the same words under a new id', async () => {
    const { send, agent } = await createWorld();
    await send('go', { receipt });
    await send('go', { receipt: { ...receipt, id: 'turn 2' } });
    expect(agent.submitted).toEqual(['go', 'go']);
  });
});
