import { createKit } from '@advisor-kit/runtime';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { answerHook } from './run-hook.js';

function answer(scratch, handler, more = {}) {
  const row = { id: 'stop', event: 'Stop', gates: [], load: async () => handler, ...more };
  const payload = { session_id: 's', cwd: scratch.project, model: 'm', effort: { level: 'max' } };
  return answerHook(createKit({ env: scratch.env }), 'claude-code', row, payload);
}

const crash = async () => {
  throw new Error('boom');
};

test('a handler gets the worker from the payload, and its warnings reach the user', async () => {
  const scratch = useScratch();
  const { output } = await answer(scratch, async (_, { warn, cwd, caller, worker }) => {
    warn('second');
    return { output: { systemMessage: 'first', cwd, caller, worker } };
  });
  expect(output).toEqual({
    systemMessage: 'first\nsecond',
    cwd: scratch.project,
    caller: 'agent',
    worker: { host: 'claude-code', family: 'claude', session: 's', model: 'm', effort: 'max' },
  });
});

test('a failure is shown and journalled, and blocks only where the hook fails closed', async () => {
  const scratch = useScratch();
  const boom = expect.stringContaining('boom');
  expect(await answer(scratch, crash)).toEqual({ output: { systemMessage: boom } });
  expect((await scratch.advisor(['log'])).stdout).toEqual(boom);
  expect(await answer(scratch, crash, { failClosed: true })).toEqual({ block: boom });
});
