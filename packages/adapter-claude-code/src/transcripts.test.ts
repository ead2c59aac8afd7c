import { join } from 'node:path';
import { findTranscript, readLastTurn } from '@advisor-kit/runtime/agents/transcripts';
import { writeFiles } from '@advisor-kit/testkit';
import { useScratch, useTranscript } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { transcripts } from './transcripts.js';

const captured = new URL('fixtures/transcript.jsonl', import.meta.url);
const read = (next: string, ...extra: string[]) =>
  readLastTurn(transcripts, useTranscript(captured, next, extra));

test('a finished turn has its prompt, calls, reply and model', async () => {
  expect(await read('REWAKEMSG: go')).toMatchObject({
    ended: true,
    worker: { model: 'claude-sonnet-5-6', effort: 'medium' },
    turn: {
      startedBy: 'user',
      prompt: 'hello ENV',
      reply: 'Reply 2',
      ending: 'finished',
      toolCalls: [
        {
          id: expect.stringMatching(/^toolu_/),
          kind: 'shell',
          command: expect.stringMatching(/^env .*false$/),
          name: 'Bash',
          result: 'Exit code 1\nCLAUDECODE=1',
          failed: true,
        },
      ],
    },
  });
});

test.each([
  ['"Reply 2"', false, { prompt: 'hello ENV', reply: '' }],
  ['from start', true, { startedBy: 'host', reply: 'Reply 5' }],
  ['"content":"x"', true, { reply: 'Reply 6' }],
  ['"LIMIT"', false, { prompt: 'SLOW' }],
  ['"one"', true, { ending: 'usage_limit', resetsAt: '2026-12-25T04:36:21.000Z' }],
  ['"three"', true, { ending: 'interrupted' }],
  ['"Reply 19"', false, { prompt: 'do task 2' }],
  ['"content":"typed"', true, { startedBy: 'host', prompt: 'do task 2', reply: 'Reply 19' }],
  ['', true, { ending: 'interrupted', reply: 'Reply 24' }],
])('before %s', async (next, ended, turn) => {
  expect(await read(next)).toMatchObject({ ended, turn });
});

test('the id survives later bookkeeping and a torn row, but not Esc', async () => {
  const idAt = async (next: string, ...extra: string[]) => (await read(next, ...extra))?.turn.id;
  expect(await idAt('stop_hook_summary')).toBe(await idAt('REWAKEMSG: go', '{"type":"us'));
  expect(await idAt('hook_cancelled')).not.toBe(await idAt(''));
});

test("the turn's folder is the worker's last, and never a subagent's", async () => {
  const row = (cwd, more = {}) => JSON.stringify({ type: 'system', uuid: cwd, cwd, ...more });
  const rows = [row('/project'), row('/worktree'), row('/other', { isSidechain: true })];
  expect((await read('REWAKEMSG: go', ...rows))?.turn.cwd).toBe('/worktree');
});

test('a transcript is found by its session id, which is no path', async () => {
  const { home, env } = useScratch();
  const path = '.claude/projects/-home-dev-project/aa-bb.jsonl';
  writeFiles(home, { [path]: '' });
  expect(await findTranscript(env, transcripts, 'aa-bb')).toBe(join(home, path));
  expect(await findTranscript(env, transcripts, '../-home-dev-project/aa-bb')).toBeUndefined();
});
