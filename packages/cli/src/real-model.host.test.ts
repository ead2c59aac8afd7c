// Runs where ADVISOR_KIT_TEST_SERVER names a Chat Completions server, such as llama.cpp's. It shows
// that the protocol holds with a real model, and says nothing about the advice.
import { createKit } from '@advisor-kit/runtime';
import { advance } from '@advisor-kit/runtime/session/advance';
import { recordTurn } from '@advisor-kit/runtime/session/events';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { describe, expect, test } from 'vitest';

const { ADVISOR_KIT_TEST_SERVER: baseUrl, ADVISOR_KIT_TEST_MODEL: model = 'local' } = process.env;

function setUp(config = '') {
  const scratch = useScratch({ 'sum.js': 'export const sum = (a, b) => a + b;\n' });
  scratch.configure(
    `via: api\nmodel: ${model}\nbaseUrl: ${baseUrl}\nmaxOutputTokens: 500\n${config}`,
  );
  const calls = async () =>
    (await scratch.advisorJson(['log'])).json.entries.filter(({ event }) =>
      event.startsWith('call'),
    );
  return { ...scratch, calls };
}

/** A small model may ramble to its output limit, which must then be named. */
function expectWholeOrCut(calls) {
  expect(calls.length).toBeGreaterThan(0);
  for (const { event, data } of calls) {
    expect(event === 'call' ? 'whole' : data.code).toMatch(/^(whole|cut_reply)$/);
    expect(data.inputTokens).toBeGreaterThan(100);
    expect(data.outputTokens).toBeGreaterThan(0);
  }
}

describe.skipIf(!baseUrl)('a real model', () => {
  test('answers a consult, and a reply past the output limit is not advice', async () => {
    const { advisorJson, calls, configure } = setUp();
    await advisorJson(['consult', 'Is sum correct?', '--file', 'sum.js']);
    expectWholeOrCut(await calls());

    configure(`via: api\nmodel: ${model}\nbaseUrl: ${baseUrl}\nmaxOutputTokens: 1`);
    expect((await advisorJson(['consult', 'Explain sum at length.'])).json.error.code).toBe(
      'cut_reply',
    );
  });

  test('reviews a change in the shape that was asked for', async () => {
    const { advisorJson, calls, write } = setUp();
    write({ 'sum.js': 'export const sum = (a, b) => a - b;\n' });
    const { json } = await advisorJson(['review', 'run', '--diff']);
    const made = await calls();
    expectWholeOrCut(made);
    expect(json.problem?.code).not.toBe('unreadable_reply');
    if (made.every(({ event }) => event !== 'call')) expect(json.outcome).toBe('not_reviewed');
  });

  test('leads a turn: the worker gets a next step, or the lead says why not', async () => {
    const { advisor, advisorJson, calls, env, project } = setUp();
    await advisor(['lead', 'start', '--goal', 'Add a test for sum', '--session', 'one']);
    const turn = {
      id: '1',
      startedBy: 'user',
      prompt: 'Go',
      reply: 'I read sum.js.',
      toolCalls: [],
      ending: 'finished',
    };
    const kit = createKit({ env, cwd: project });
    const conversation = { host: 'claude-code', session: 'one' };
    await recordTurn(kit, conversation, turn, { driver: 'hooks' });
    const ended = await advance(kit, conversation, { driver: 'hooks' });
    expectWholeOrCut(await calls());
    const [lead] = (await advisorJson(['status'])).json.leads;
    expect(lead.state === 'leading' ? ended.message?.text : lead.reason).toBeTruthy();
  });
});
