import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ask as askForValue } from '@advisor-kit/runtime/advisor/ask';
import { loadSettings } from '@advisor-kit/runtime/system/settings';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { paneBackend } from './ask.js';
import { usePairing } from './fixtures/pairing.js';
import { sendPeer } from './peer.js';

test('a question is redacted, briefed once, journalled and counted', async () => {
  const { ask, newest, scratch } = await usePairing();
  scratch.configure('budget:\n  day:\n    calls: 2\n');
  const first = await ask('Is PASSWORD=hunter2hunter2 safe?');
  await ask('And now?');
  await expect(ask('Again?')).rejects.toMatchObject({ code: 'budget_day', exitCode: 3 });

  expect(first).toMatchObject({ advice: 'Done.', usage: { costUsd: null } });
  const { submitted } = newest();
  expect(submitted.map((prompt) => prompt.includes('You only read'))).toEqual([true, false]);
  const journal = readFileSync(join(scratch.advisorHome, 'journal/000001.jsonl'), 'utf8');
  expect(journal).toContain('And now?');
  expect(journal + submitted).not.toContain('hunter2');
});

test('each answer is the reply to its own question, however late it starts', async () => {
  const { ask, newest } = await usePairing('codex');
  await ask('One?');
  newest().set({ status: { state: 'idle' }, respond: () => ({ text: 'Two.', workMs: 90_000 }) });
  expect((await ask('Two?')).advice).toBe('Two.');
});

test('a structured answer is read as from any other advisor: prose is asked for again', async () => {
  const { ask, pair, newest, kit, herdr } = await usePairing();
  await ask('One?');
  const replies = ['It looks fine.', '{"safe": true}'];
  newest().set({ respond: () => replies.shift() });
  const paired = await pair();
  const answer = await askForValue(kit, await loadSettings(kit), {
    advisor: { ...paired.pair.pairing, backend: paneBackend(herdr, paired) },
    schema: z.object({ safe: z.boolean() }),
    mode: 'consult',
    brief: 'Judge the plan.',
    prompt: 'Is it safe?',
    timeoutMs: 60_000,
    maxToolCalls: 0,
  });
  expect(answer).toMatchObject({ ok: true, value: { safe: true } });
  const statesSchema = newest().submitted.map((prompt) => prompt.includes('"safe"'));
  expect(statesSchema).toEqual([false, true, true]);
});

test('an answer taller than the pane is read whole, with one deep read', async () => {
  const { ask, beforeStart, server } = await usePairing();
  const text = Array.from({ length: 120 }, (_, row) => `Point ${row}`).join('\n');
  server.quirks.deepReadMs = 15_000;
  beforeStart((agent) => agent.set({ respond: () => text }));
  expect((await ask('All of it?')).advice).toBe(text);
  expect(server.requestsFor('pane.read').filter(({ format }) => !format)).toHaveLength(1);
});

test('an advisor that runs out of time is interrupted', async () => {
  const { ask, beforeStart, newest } = await usePairing();
  beforeStart((agent) => agent.set({ respond: () => ({ workMs: Number.POSITIVE_INFINITY }) }));
  await expect(ask('Hm?', { timeout: 20 })).rejects.toMatchObject({ code: 'timeout', exitCode: 3 });
  expect(newest().inputs.at(-1)).toBe('key:esc');
});

test.each(['error', 'interrupted'])('a turn that ends in %s is never advice', async (ending) => {
  const { ask, beforeStart } = await usePairing();
  beforeStart((agent) => agent.set({ respond: () => ({ ending }) }));
  await expect(ask('Hm?')).rejects.toMatchObject({ code: ending });
});

test('an explicit choice never falls back', async () => {
  const { ask, beforeStart, newest } = await usePairing();
  beforeStart((agent) => agent.set({ respond: () => ({ ending: 'usage_limit' }) }));
  for (const question of ['One?', 'Two?']) {
    await expect(ask(question, { via: 'codex' })).rejects.toMatchObject({ code: 'usage_limit' });
  }
  expect([newest().kind, newest().submitted.length]).toEqual(['codex', 1]);
});

test("a draft in the advisor's box costs no call and gets no key", async () => {
  const { ask, pair, newest, scratch } = await usePairing();
  scratch.configure('budget:\n  day:\n    calls: 1\n');
  await pair();
  newest().type('mine');
  await expect(ask('Hm?')).rejects.toMatchObject({ code: 'draft' });
  expect(newest().inputs).toEqual([]);
  newest().clearDraft();
  expect((await ask('Hm?')).advice).toBe('Done.');
});

test('a peer message is no way around the budget', async () => {
  const { pair, kit, herdr } = await usePairing();
  await pair();
  const message = { text: 'Hm?', to: 'worker-advisor', task: 't', kind: 'question' };
  await expect(sendPeer(kit, herdr, message)).rejects.toMatchObject({ code: 'advisor_pane' });
});
