import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { reviewRules } from '@advisor-kit/core/rules/review';
import { waitFor, writeFiles } from '@advisor-kit/testkit';
import { confirming } from '@advisor-kit/testkit/models';
import { expect, test } from 'vitest';
import { turnReviewOn } from '../review/state.js';
import { lockHolder } from '../system/lock.js';
import { usePlayedHost } from './fixtures/played-host.js';
import { stopHookLock } from './hook-context.js';
import { onStop } from './stop-hook.js';

const answer = () => JSON.stringify({ action: 'answer', text: 'By hand.', reason: 'Simple.' });
const headless = { isHeadless: () => true };

test('waits for a turn that the host has not written yet, even one that repeats the last', async () => {
  const host = await usePlayedHost(answer);
  await host.startLead();
  await host.turn('First prompt');
  const stopping = host.call(onStop, { last_assistant_message: 'Which lexer?' });
  await waitFor(() => lockHolder(host.kit, stopHookLock('one')));
  host.write('user', 'Second prompt');
  host.write('assistant', 'Which lexer?');
  await stopping;

  expect(host.model.requests.at(-1)?.userText).toContain('Second prompt');
});

test('leads by the last message alone when there is no transcript', async () => {
  const host = await usePlayedHost(answer);
  await host.startLead();
  const background_tasks = [{ description: 'the dev server' }];
  const payload = { transcript_path: null, last_assistant_message: 'Which?', background_tasks };

  expect((await host.call(onStop, payload))?.output?.sent).toContain('By hand.');
  expect(host.model.requests[0]?.userText).toContain('the dev server');
});

test.each([{ session_id: 'other' }, { agent_id: 'subagent' }, { session_id: 7 }])(
  'ignores %o',
  async (payload) => {
    const host = await usePlayedHost(answer);
    await host.startLead();
    expect(await host.turn('Go', 'Which?', payload)).toBeUndefined();
    expect(host.model.requests).toEqual([]);
  },
);

test("lets a prompt that waits in the host's queue go first, at no cost", async () => {
  const host = await usePlayedHost(answer);
  await host.startLead();
  await host.submit('Typed while the worker was busy');

  expect(await host.turn('The earlier prompt')).toBeUndefined();
  expect(host.model.requests).toEqual([]);
});

test('a blocker that is reworded for ever cannot keep the worker running', async () => {
  let wording = 0;
  const note = () => ({ severity: 'blocker', text: `Fault number ${wording} breaks the build.` });
  const host = await usePlayedHost(
    confirming(() => JSON.stringify({ notes: [note()] })),
    headless,
  );
  await turnReviewOn(host.kit);
  let output = await host.turn('Build it');
  while (output?.sent && ++wording < 9) output = await host.turn(String(output.sent));

  expect(wording).toBe(reviewRules.furtherRounds + 1);
  expect(output?.systemMessage).toContain('Not reviewed');
});

test('a turn without a transcript is neither skipped as idle nor called clean', async () => {
  const host = await usePlayedHost(() => '{"notes": []}', headless);
  await turnReviewOn(host.kit);
  const stop = await host.call(onStop, { transcript_path: null, last_assistant_message: 'Done.' });
  expect(stop?.output?.systemMessage).toMatch(/Only partly reviewed: .*did not record/);
});

test('without a transcript the cap is still reached, and the user gets the open notes', async () => {
  let round = 0;
  const notes = () => [
    { severity: 'blocker', text: `Fault number ${round} breaks the build.` },
    ...(round === reviewRules.furtherRounds ? [{ severity: 'concern', text: 'It leaks.' }] : []),
  ];
  // Only the blocker gets a second look, so the concern stays unconfirmed.
  const answer = confirming(() => JSON.stringify({ notes: notes() }));
  const host = await usePlayedHost(answer, headless);
  await turnReviewOn(host.kit);
  const payload = { transcript_path: null, last_assistant_message: 'Fixed:\n```\nlock()\n```' };
  const stop = async (stop_hook_active: boolean) =>
    (await host.call(onStop, { ...payload, stop_hook_active }))?.output;
  let output = await stop(false);
  while (output?.sent && ++round < 9) output = await stop(true);

  expect(round).toBe(reviewRules.furtherRounds + 1);
  expect(output?.systemMessage).toMatch(/Not reviewed: advice has started.*\n.*It leaks\./);
  expect(host.model.requests).toHaveLength(2 * round);
});

test('a reviewer that is out of quota lets the worker stop, and is reported once', async () => {
  const resetsAt = new Date(Date.now() + 3_600_000);
  const host = await usePlayedHost(() => ({ usageLimit: { resetsAt } }), headless);
  await turnReviewOn(host.kit);

  expect(await host.turn('One')).toEqual({ systemMessage: expect.stringMatching(/Not reviewed/) });
  expect(await host.turn('Two')).toBeUndefined();
  expect(host.model.requests).toHaveLength(1);
});

test.each(['nested', '../elsewhere'])(
  'a turn that ends in %s is still reviewed',
  async (folder) => {
    const host = await usePlayedHost(() => '{"notes": []}', headless);
    await turnReviewOn(host.kit);
    await host.submit('Build it');
    const cwd = join(host.kit.cwd, folder);
    writeFiles(host.kit.cwd, { 'a.ts': 'the bug\n' });
    execFileSync('git', ['init', '--quiet', cwd]);
    host.kit.cwd = cwd;
    await host.turn('Build it', 'Done.', { cwd });

    expect(host.model.requests[0]?.userText).toContain('+the bug');
  },
);
