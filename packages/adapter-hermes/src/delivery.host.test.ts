import { processesIn, waitFor } from '@advisor-kit/testkit';
import { expect, test } from 'vitest';
import { shown, slowAnswer, statusShows, useStub } from './fixtures/stub.js';

const waiting = 'Confirmed, and not yet with a worker';
const chat = (session_id) => ({ session_id, platform: 'telegram' });

test('only the new turn is sent, with what came before a nudge from Hermes', async () => {
  const { hermes } = await useStub();
  const history = [
    { role: 'user', content: 'Do turn 1' },
    { role: 'assistant', content: 'An old answer' },
  ];
  await hermes.turn({ history });
  const { prompt, ...options } = await waitFor(() => hermes.calls[0]);
  expect(prompt).toMatch(/Do turn 1[\s\S]*make[\s\S]*built[\s\S]*Done/);
  expect(prompt).not.toContain('An old answer');
  expect(options).toMatchObject({ model: null, provider: null, timeout: 90 });
});

test('advice that cannot be injected arrives once, with the next text message', async () => {
  const { hermes } = await useStub();
  await hermes.evaluate("setattr(ctx, 'injects', False)");
  hermes.script.push('[NIT] Rename it.');
  await hermes.turn();
  await waitFor(() => hermes.injections.length);
  expect(await hermes.command('test blocker Hello')).not.toMatch(/deliver|sent/i);

  const picture = await hermes.turn({ user_message: [{ type: 'image_url' }] });
  expect(picture.context).toBeUndefined();
  await waitFor(() => hermes.calls.length === 2);
  await statusShows(hermes, waiting);
  expect((await hermes.turn()).context).toMatch(/BLOCKER.*Hello[\s\S]*Rename it/);
  await statusShows(hermes, 'No open notes');
  expect((await hermes.turn()).context).toBeUndefined();
});

test('advice waits for a running turn, and for Hermes to be idle after it', async () => {
  const { hermes } = await useStub();
  const working = (value) =>
    hermes.evaluate("setattr(ctx.cli, '_agent_running', value)", { value });
  await hermes.evaluate("setattr(ctx._manager, '_cli_ref', ctx.cli)");
  const slow = slowAnswer('[NIT] Rename it.');
  hermes.script.push(slow.line);
  await hermes.turn();
  await working(true);
  const next = await hermes.startTurn();
  slow.release();
  await statusShows(hermes, waiting);
  await next.finish();
  await statusShows(hermes, '2 calls');
  expect(hermes.injections).toEqual([]);
  await working(false);
  await statusShows(hermes, 'No open notes');
  expect(hermes.injections).toMatchObject([{ interrupts: false }]);
});

test("after an interruption, advice waits for the user's next message", async () => {
  const { hermes } = await useStub();
  const slow = slowAnswer('[NIT] Rename it.');
  hermes.script.push(slow.line);
  await hermes.turn();
  const next = await hermes.startTurn();
  slow.release();
  await statusShows(hermes, waiting);
  await next.interrupt();
  await statusShows(hermes, waiting);
  expect((await hermes.turn()).context).toContain('Rename it.');
  expect(hermes.injections).toEqual([]);
});

test('advice never follows the user into a new conversation', async () => {
  const { hermes } = await useStub();
  const slow = slowAnswer('[NIT] Rename it.');
  hermes.script.push(slow.line);
  await hermes.turn();
  await hermes.hook('on_session_finalize', { session_id: 'one' });
  slow.release();
  await statusShows(hermes, '1 open note');
  expect((await hermes.turn({ session_id: 'two' })).context).toBeUndefined();
  expect(hermes.injections).toEqual([]);
});

test("a gateway's chats each get their own advice and notices, and status quotes none", async () => {
  const { hermes } = await useStub();
  const answer = ({ prompt }) =>
    `[NIT] Nit ${/chat \w/.exec(prompt)}\n[CONCERN] Worry ${/chat \w/.exec(prompt)}`;
  hermes.script.push(answer, answer);
  await hermes.startTurn(chat('a'));
  await Promise.all(
    ['a', 'b'].map((id) => hermes.turn({ ...chat(id), user_message: `chat ${id}` })),
  );
  await statusShows(hermes, '4 open notes');
  expect(await hermes.command('')).not.toMatch(/Nit|Worry/);
  expect(await hermes.command('test')).toContain('Nothing was sent');

  const { context, reply } = await hermes.turn(chat('b'));
  expect(context).toContain('Nit chat b');
  expect(reply).toMatch(/^Done\.[\s\S]*Worry chat b/);
  expect(context + reply).not.toContain('chat a');
  expect(hermes.injections).toEqual([]);
});

test("Hermes's own background turns cost nothing and take nothing", async () => {
  const { hermes } = await useStub();
  hermes.script.push('[NIT] Rename it.\n[CONCERN] It leaks.');
  await hermes.turn(chat('a'));
  await statusShows(hermes, '2 open notes');
  const user_message = 'Review the conversation above and consider saving to memory.';
  const internal = [
    await hermes.turn(chat('a'), 'bg-review'),
    await hermes.turn({ ...chat('a'), user_message }),
    await hermes.turn({ session_id: 'child', platform: 'subagent' }),
  ];
  expect(internal).toMatchObject(Array(3).fill({ context: undefined, reply: 'Done.' }));
  expect(await hermes.command('status')).toMatch(/1 call,[\s\S]*2 open notes/);
  expect((await hermes.startTurn(chat('a'))).context).toContain('Rename it.');
});

test('an advisor that rewords one blocker forever cannot keep Hermes running', async () => {
  const { hermes } = await useStub();
  for (let round = 0; round < 9; round++) {
    hermes.script.push(`[BLOCKER] Wording ${round}.`, `[BLOCKER] Wording ${round}.`);
  }
  await hermes.turn();
  for (let round = 0; round < 3; round++) {
    const { injected } = await waitFor(() => hermes.injections[round]);
    await hermes.turn({ user_message: injected });
  }
  await shown(hermes, 'Not reviewed: advice has started');
  expect([hermes.calls.length, hermes.injections.length]).toEqual([6, 3]);
});

test('the picker is used where Hermes has one', async () => {
  const { hermes } = await useStub();
  expect(await hermes.command('model')).toContain('/advisor model NAME');
  await hermes.evaluate("ctx.offer_picker('custom:Local', 'MiniMax-M3')");
  expect(await hermes.command('model')).toBeNull();
  await statusShows(hermes, 'MiniMax-M3 from custom:Local');
  await hermes.turn();
  const call = await waitFor(() => hermes.calls[0]);
  expect(call).toMatchObject({ model: 'MiniMax-M3', provider: 'custom:Local' });
});

test('a gateway and the TUI refuse a lead by name', async () => {
  const { scratch, hermes } = await useStub();
  await hermes.turn(chat('a'));
  expect(await hermes.command('lead Ship it')).toContain('gateway cannot be led');
  const start = await scratch.advisor(['lead', 'start', '--session', 'a', '--goal', 'Ship it']);
  expect(start).toMatchObject({ exitCode: 3, stderr: expect.stringContaining('telegram gateway') });
  await hermes.turn({ platform: 'tui' });
  expect(await hermes.command('lead Ship it')).toContain("Hermes's TUI cannot be led");
});

test('a lead follows its conversation through compression, and holds when Hermes ends', async () => {
  const { scratch, hermes } = await useStub();
  await hermes.evaluate("setattr(ctx._manager, '_cli_ref', ctx.cli)");
  await hermes.command('off');
  await hermes.command('lead Ship it');
  const { injected } = await waitFor(() => hermes.injections[0]);
  const sessions = { two: { parent_session_id: 'one' }, one: { end_reason: 'compression' } };
  await hermes.evaluate(
    "[setattr(ctx.cli, '_session_db', SimpleNamespace(get_session=sessions.get)), setattr(ctx.cli, 'session_id', 'two')]",
    { sessions },
  );
  hermes.script.push('{"action": "answer", "text": "By hand.", "reason": "Simple."}');
  await hermes.turn({ session_id: 'two', user_message: injected });

  expect((await waitFor(() => hermes.injections[1])).injected).toContain('By hand.');
  await hermes.exit();
  // The child may store this after Hermes has gone.
  await waitFor(() => processesIn(scratch).length === 0);
  expect((await scratch.advisor(['status'])).stdout).toContain('conversation is closed');
});

test("a notice is for the user alone, on a newer Hermes's threads and in a streamed reply", async () => {
  const { hermes } = await useStub();
  const failure = { raises: 'Error', text: 'no such model' };
  const failed = async (calls) => {
    await waitFor(() => hermes.calls.length === calls);
    await waitFor(async () => !(await hermes.command('status')).includes('is running'));
    await statusShows(hermes, 'not reviewed');
  };
  hermes.script.push(failure);
  await hermes.turn(chat('a'), 'worker-1');
  await failed(1);
  const own = { ...chat('a'), user_message: 'Review the conversation above and save to memory' };
  expect((await hermes.turn(own, 'worker-2')).reply).toBe('Done.');
  const { reply } = await hermes.turn(chat('a'), 'worker-3');
  expect(reply).toContain('no such model');

  const event = { ...chat('a'), conversation_history: [{ role: 'assistant', content: reply }] };
  const history = await hermes.evaluate("[hook('pre_llm_call', event), event][1]", { event });
  expect(history.conversation_history[0].content).toBe('Done.');

  await waitFor(() => hermes.calls.length === 2);
  const api = { session_id: 'b', platform: 'api_server' };
  hermes.script.push({ raises: 'Error', text: 'another failure' });
  await hermes.turn(api);
  await failed(3);
  await hermes.startTurn(api);
  // Newer versions run the hook on a thread of its own.
  const call =
    "__import__('concurrent.futures').futures.ThreadPoolExecutor().submit(hook, 'transform_llm_output', event).result()";
  const streamed = await hermes.evaluate(
    `(lambda out: (lambda agent: [${call}['value'], out])(SimpleNamespace(session_id='b', stream_delta_callback=out.append)))([])`,
    { event: { ...api, response_text: 'Done.' } },
  );
  expect(streamed).toEqual([null, [expect.stringContaining('another failure')]]);
});
