import { waitFor } from '@advisor-kit/testkit';
import { expect, test } from 'vitest';
import { pauseLead } from '../lead/lifecycle.js';
import { turnReviewOn } from '../review/state.js';
import { usePlayedHost } from './fixtures/played-host.js';
import { mainHandler } from './hook-context.js';
import type { HookHost } from './hook-host.js';
import { statusPrompt } from './hook-host.js';
import { onSessionEnd, onSessionStart } from './stop-hook.js';
import { createStopwatch, doWhatIsDue, onWait } from './waiter.js';

const answer = () => JSON.stringify({ action: 'answer', text: 'By hand.', reason: 'Simple.' });
const nit = () => JSON.stringify({ notes: [{ severity: 'nit', text: 'Rename tmp to total.' }] });

/** A led conversation that was reopened with an unanswered question. */
async function reopened(quirks?: Partial<HookHost>) {
  const host = await usePlayedHost(answer, quirks);
  host.write('user', 'Write a parser');
  host.write('assistant', 'Which lexer?');
  await host.startLead();
  await host.call(onSessionStart, { source: 'resume' });
  return host;
}

test('of several waiters only one asks the advisor and wakes the worker', async () => {
  const host = await reopened();
  const results = await Promise.all([1, 2, 3].map(() => host.call(onWait)));

  expect(results.filter(Boolean)).toEqual([{ block: expect.stringContaining('By hand.') }]);
  expect(host.model.requests).toHaveLength(1);
});

test('a wake-up that a pause overtook is refused, and sent after the resume', async () => {
  const host = await reopened();
  const { block = '' } = (await host.call(onWait)) ?? {};
  await pauseLead(host.kit, host.conversation);
  expect((await host.submit(block))?.refused).toContain('The lead is paused');

  expect((await host.submit('advisor lead resume'))?.refused).toContain('The lead goes on');
  expect(await host.call(onWait)).toEqual({ block });
  expect((await host.submit(block))?.refused).toBeUndefined();
  expect(await host.lead()).toMatchObject({ turns: 1 });
  expect(host.model.requests).toHaveLength(1);
});

test.each([
  ['advisor lead pause', 'paused'],
  ['/advisor-kit:advisor-lead pause', 'paused'],
  ['$advisor-lead stop', 'stopped'],
])('%s, typed in the conversation, acts at once and reaches no model', async (typed, state) => {
  const host = await reopened();

  expect((await host.submit(typed))?.refused).toContain(state);
  expect(await host.lead()).toMatchObject({ state });
});

test("a typed control may name this conversation's lead, and no other", async () => {
  const host = await reopened();

  expect((await host.submit('advisor lead stop lead-000000'))?.refused).toBeUndefined();
  const { id, state } = await host.lead();
  expect(state).toBe('leading');
  expect((await host.submit(`advisor lead stop ${id}`))?.refused).toContain('stopped');
});

test("a headless host's prompt cannot end the user's pause, since an agent can send one", async () => {
  const host = await reopened({ isHeadless: () => true });
  await pauseLead(host.kit, host.conversation);

  expect((await host.submit('advisor lead resume'))?.refused).toContain('an agent cannot resume');
  expect(await host.lead()).toMatchObject({ state: 'paused' });
});

test("notes whose wake-up the user overtook arrive once, with the user's prompt", async () => {
  const host = await usePlayedHost(nit);
  await turnReviewOn(host.kit);
  await host.turn('Write a parser');
  const { block = '' } = (await host.call(onWait)) ?? {};

  expect(JSON.stringify(await host.submit('Something else'))).toContain('Rename tmp');
  expect((await host.submit(block))?.refused).toContain('too late');
  expect(await host.submit('And more')).toBeUndefined();
});

test("a note on a lead's last turn arrives once the lead is done", async () => {
  const nothingLeft = JSON.stringify({ action: 'nothing_left', reason: 'It says so.' });
  const host = await usePlayedHost(({ system }) =>
    system.includes('"notes"') ? nit() : nothingLeft,
  );
  await turnReviewOn(host.kit);
  await host.startLead();
  const probe = await host.turn('Write a parser', 'Nothing remains.');
  expect((await host.turn(String(probe?.sent), 'Still nothing.'))?.systemMessage).toContain('done');

  expect((await host.call(onWait))?.block).toContain('Rename tmp');
});

test('Esc pauses the lead, and the user is told without a model call', async () => {
  const host = await reopened();
  host.write('user', '[Request interrupted by user]');

  expect(await host.call(onWait)).toEqual({ block: statusPrompt });
  expect((await host.submit(statusPrompt))?.refused).toContain('You interrupted the worker');
  expect(host.model.requests).toEqual([]);
});

test('a step that Esc killed is not taken up before the transcript shows the Esc', async () => {
  const host = await usePlayedHost(answer);
  await host.startLead();
  host.write('user', 'Write a parser');
  host.write('assistant', 'Which lexer?');
  const stopwatch = createStopwatch();
  const look = () => host.call(mainHandler((context) => doWhatIsDue(context, stopwatch)));
  await host.call(
    mainHandler(async (context) => context.recordEnd((await context.lastTurn()).turn)),
  );

  expect(await look()).toEqual({ kind: 'poll' });
  host.write('user', '[Request interrupted by user]');
  await look();
  expect(await host.lead()).toMatchObject({ state: 'paused' });
  expect(host.model.requests).toEqual([]);
});

test("the host's own retry after a usage limit is refused once the worker has gone on", async () => {
  const host = await reopened({ isRetry: (prompt) => prompt === 'Retry' });
  expect((await host.submit('Retry'))?.refused).toContain('usage limit already');

  host.write('assistant', 'Limit', { isApiErrorMessage: true, error: 'rate_limit' });
  expect((await host.submit('Retry'))?.refused).toBeUndefined();
});

test('a usage limit that reset while the conversation was closed is not waited out', async () => {
  const host = await reopened();
  const quotaLimits = { resetsAt: Date.parse('2020-01-01T05:00Z') / 1000 };
  const limit = { isApiErrorMessage: true, error: 'rate_limit', timestamp: '2020-01-01T01:00Z' };
  host.write('assistant', 'Limit', { ...limit, quotaLimits });
  await host.call(onWait);

  expect(Date.parse((await host.lead())?.hold?.until ?? '')).toBeLessThan(Date.now() + 60_000);
});

test('a queue that fails holds the lead with the cause, and keeps its message', async () => {
  const host = await reopened({ enqueue: () => Promise.reject(new Error('No such thread.')) });
  await host.call(onWait);

  expect(await host.lead()).toMatchObject({
    state: 'held',
    reason: 'No such thread.',
    pending: { text: expect.stringContaining('By hand.') },
  });
  expect((await host.submit('Hello?'))?.systemMessage).toContain('No such thread.');
});

test('a lead shows that it has no waiter, unless its conversation is closed', async () => {
  const host = await reopened();
  await host.submit('The worker is busy');
  expect(await host.lead()).toMatchObject({ state: 'leading', withoutWaiter: true });
  await host.call(onSessionEnd);
  expect(await host.lead()).toMatchObject({ state: 'held', withoutWaiter: false });

  await host.call(onSessionStart, { source: 'resume' });
  await host.submit('The worker is busy again');
  void host.call(onWait);
  await waitFor(async () => (await host.lead())?.withoutWaiter === false);
  expect(await host.lead()).toMatchObject({ state: 'leading' });
});

test('a waiter ends when its host does', async () => {
  const host = await reopened();
  await host.submit('The worker is busy');
  let hasEnded = false;
  void host
    .call(onWait, { hostProcess: { pid: process.pid, birth: 'an-earlier-process' } })
    .then(() => {
      hasEnded = true;
    });

  await waitFor(() => hasEnded);
  expect(host.model.requests).toEqual([]);
});
