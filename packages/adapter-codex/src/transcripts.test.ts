import { join } from 'node:path';
import { findTranscript, readLastTurn } from '@advisor-kit/runtime/agents/transcripts';
import { writeFiles } from '@advisor-kit/testkit';
import { useScratch, useTranscript } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { transcripts } from './transcripts.js';

const captured = new URL('fixtures/transcript.jsonl', import.meta.url);
const read = (next: string, ...extra: string[]) =>
  readLastTurn(transcripts, useTranscript(captured, next, extra));

test.each([
  ['"Reply 4"', false, { toolCalls: [{ result: expect.stringContaining('"exit_code":1') }] }],
  ['"text":"next"', true, { prompt: 'hello ENV', reply: 'Reply 4', ending: 'finished' }],
  [
    'HookPrompt',
    false,
    {
      prompt: 'PATCH',
      reply: 'Reply 9',
      toolCalls: [{ kind: 'edit', paths: ['/home/dev/project/w.txt'] }],
    },
  ],
  ['"SLOW"', true, { startedBy: 'host', prompt: 'do task 2', reply: 'Reply 10', toolCalls: [] }],
  ['"LIMIT"', true, { prompt: 'SLOW', ending: 'interrupted' }],
  ['"three"', true, { ending: 'usage_limit', resetsAt: expect.any(String) }],
  ['"four"', true, { startedBy: 'user', prompt: 'typed', reply: 'Reply 22' }],
  ['"five"', true, { ending: 'interrupted', reply: 'Reply 23' }],
])('before %s', async (next, ended, turn) => {
  expect(await read(next)).toMatchObject({ ended, turn });
});

test('a message typed between tool calls joins the turn', async () => {
  const item = { type: 'UserMessage', id: 'u', content: [{ text: 'use tabs' }] };
  const row = { timestamp: '', type: 'event_msg', payload: { type: 'item_completed', item } };
  expect((await read('"Reply 9"', JSON.stringify(row)))?.turn).toMatchObject({
    prompt: 'PATCH\nuse tabs',
    toolCalls: [{ name: 'apply_patch' }],
  });
});

test('a turn has its folder, and a command that the sandbox refused is still a command', async () => {
  const row = (type, payload) => JSON.stringify({ timestamp: '', type, payload });
  const item = { type: 'UserMessage', id: 'u', content: [{ text: 'build' }] };
  const call = { call_id: 'c', name: 'exec_command', arguments: '{"cmd":"make"}' };
  const last = await read(
    '',
    row('event_msg', { type: 'task_started' }),
    row('turn_context', { cwd: '/worktree' }),
    row('event_msg', { type: 'item_completed', item }),
    row('response_item', { type: 'function_call', ...call }),
    row('response_item', { type: 'function_call_output', call_id: 'c', output: 'denied' }),
  );
  const toolCalls = [{ id: 'c', kind: 'shell', command: 'make', result: 'denied' }];
  expect(last?.turn).toMatchObject({ prompt: 'build', cwd: '/worktree', toolCalls });
});

test('a transcript is found by its whole session id only', async () => {
  const { home, env } = useScratch();
  const path = '.codex/sessions/2026/01/02/rollout-2026-01-02T03-04-05-cc-dd.jsonl';
  writeFiles(home, { [path]: '', '.codex/sessions/2026/02/01/other': '' });
  expect(await findTranscript(env, transcripts, 'cc-dd')).toBe(join(home, path));
  expect(await findTranscript(env, transcripts, 'dd')).toBeUndefined();
});

test('a turn has the size of its last request, and of the window', async () => {
  const count = (total_tokens) => {
    const info = { last_token_usage: { total_tokens }, model_context_window: 200_000 };
    return JSON.stringify({
      timestamp: '',
      type: 'event_msg',
      payload: { type: 'token_count', info },
    });
  };
  const last = await read('"text":"next"', count(100), count(150_000));
  expect(last).toMatchObject({
    ended: true,
    turn: { context: { used: 150_000, window: 200_000 } },
  });
});
