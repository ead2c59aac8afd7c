import { randomUUID } from 'node:crypto';
import { processesIn } from '@advisor-kit/testkit';
import { addClaude, addCodex } from '@advisor-kit/testkit/hosts';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { describe, expect, test } from 'vitest';
import { ask } from './fixtures/calls.js';

describe.each(['claude', 'codex'])('%s', (host) => {
  async function setUp(step, login = 'token') {
    const scratch = useScratch();
    scratch.env.TZ = Intl.DateTimeFormat().resolvedOptions().timeZone;
    const model = await useModel(() => step);
    await (host === 'claude' ? addClaude(scratch, model, { login }) : addCodex(scratch, model));
    return { scratch, model };
  }

  test.each([
    ['auth', { error: { status: 401 } }, /not logged in/, / login`/],
    ['rate_limited', { error: { status: 429 } }, /too often/, /Wait a minute/],
    ['overloaded', { error: { status: 529 } }, /overloaded/, /few minutes/],
    ['overloaded', { error: { status: 500 } }, /failing server/, /few minutes/],
    ['rejected', { error: { status: 404 } }, /rejected/, /this model/],
    ['dropped', { drop: true }, /lost the connection/, /Ask again/],
  ])('names %s for %j after few requests', async (code, step, message, remedy) => {
    const { scratch, model } = await setUp(step);
    const { failure } = await ask(scratch, host);

    expect(failure).toEqual({
      code,
      message: expect.stringMatching(message),
      remedy: expect.stringMatching(remedy),
      detail: expect.any(String),
    });
    expect(model.requests.length).toBeLessThanOrEqual(4);
  });

  test('gives the time at which a usage limit resets', async () => {
    const resetsAt = new Date((Math.floor(Date.now() / 60_000) + 180) * 60_000);
    const { scratch } = await setUp({ usageLimit: { resetsAt } }, 'subscription');

    expect(await ask(scratch, host)).toMatchObject({
      failure: { code: 'usage_limit', resetsAt: resetsAt.toISOString() },
      usage: { costUsd: 0 },
    });
  });

  test('names an unreachable server', async () => {
    const { scratch, model } = await setUp('OK');
    await model.close();
    expect((await ask(scratch, host)).failure).toMatchObject({ code: 'unreachable' });
  });

  test('names a missing log-in', async () => {
    const { scratch, model } = await setUp('OK', 'none');
    if (host === 'codex') await addCodex(scratch, model, { provider: 'env_key = "UNSET_KEY"' });
    expect((await ask(scratch, host)).failure).toMatchObject({ code: 'auth' });
  });

  test('ends a hang at the deadline and leaves no process', async () => {
    const { scratch } = await setUp({ hang: true });
    const { failure } = await ask(scratch, host, { timeoutMs: 3000 });

    expect(failure).toMatchObject({ code: 'timeout', message: expect.stringContaining('3 s') });
    expect(processesIn(scratch)).toEqual([]);
  });

  test('names a conversation that the host has lost', async () => {
    const { scratch, model } = await setUp('OK');
    const { session } = await ask(scratch, host);
    const { failure } = await ask(scratch, host, { session: { ...session, id: randomUUID() } });

    expect(failure).toMatchObject({ code: 'session_lost' });
    expect(model.requests).toHaveLength(1);
  });
});
