import { join } from 'node:path';
import { findTranscript, readLastTurn } from '@advisor-kit/runtime/agents/transcripts';
import { writeFiles } from '@advisor-kit/testkit';
import { useScratch, useTranscript } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { transcripts } from './transcripts.js';

const captured = new URL('fixtures/transcript.jsonl', import.meta.url);
const read = (next: string, ...extra: object[]) =>
  readLastTurn(
    transcripts,
    useTranscript(
      captured,
      next,
      extra.map((row) => JSON.stringify(row)),
    ),
  );

test('a finished turn has its prompt, each call once, its last reply and its model', async () => {
  expect(await read('SYSMSG one')).toMatchObject({
    ended: true,
    worker: { model: 'gemini-2.5-pro' },
    turn: {
      startedBy: 'user',
      prompt: 'hello',
      reply: 'Reply 1',
      ending: 'finished',
      toolCalls: [
        { kind: 'shell', command: expect.stringMatching(/false$/), failed: true },
        { kind: 'edit', paths: ['a.txt'] },
        { kind: 'other', name: 'mcp_advisor-kit_write', result: 'written' },
      ],
    },
  });
});

test.each([
  ['"Reply 1"', false, { prompt: 'hello', reply: 'writing' }],
  ['"hang"', true, { startedBy: 'host', prompt: 'do task 2', reply: 'Reply 2' }],
  ['"text":"fail"', true, { prompt: 'hang', ending: 'interrupted' }],
  ['API Error', false, { prompt: 'fail' }],
  ['slowtool', true, { prompt: 'fail', ending: 'error' }],
  ['blocked: after esc', true, { reply: 'Reply 5', ending: 'interrupted' }],
])('before %s', async (next, ended, turn) => {
  expect(await read(next)).toMatchObject({ ended, turn });
});

test('a conversation without a prompt has no turn, and a failed turn has one id', async () => {
  expect(await read('"hello"')).toBeUndefined();
  expect((await read('API Error'))?.turn.id).toBe((await read('slowtool'))?.turn.id);
});

test.each([
  [['explain @.env', 'KEY=value'], 'explain @.env'],
  [['advisor lead resume', '<hook_context>Keep a &lt; b</hook_context>'], 'Keep a < b'],
])('the prompt of %j is %s', async (parts, prompt) => {
  const content = parts.map((text) => ({ text }));
  expect((await read('', { id: 'u', type: 'user', content }))?.turn.prompt).toBe(prompt);
});

test('a transcript is found by its whole session id, with its folder', async () => {
  const { home, env } = useScratch();
  const path = '.gemini/tmp/app/chats/session-2026-01-02T03-04-12345678.jsonl';
  const root = '.gemini/tmp/app/.project_root';
  writeFiles(home, { [path]: '{"sessionId":"12345678-aa"}\n', [root]: '/work/app' });
  expect(await findTranscript(env, transcripts, '12345678-aa')).toBe(join(home, path));
  expect(await findTranscript(env, transcripts, '12345678-bb')).toBeUndefined();
  expect(await transcripts.folderOf(join(home, path))).toBe('/work/app');
});

test('the last reply says how much context is in use', async () => {
  const reply = { id: 'g', type: 'gemini', content: 'Done.', model: 'm', tokens: { total: 120 } };
  expect((await read('', reply))?.turn.context).toEqual({ used: 120 });
});
