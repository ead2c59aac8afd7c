import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '@advisor-kit/testkit';
import { useScratch } from '@advisor-kit/testkit/vitest';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findTranscript, readLastTurn, rowsFromEnd, type TranscriptHost } from './index.js';

/** Reads a captured conversation as it stood just before `next` was written. */
function before(host: TranscriptHost, next: string, ...extra: string[]) {
  const rows = readFileSync(new URL(`fixtures/${host}.jsonl`, import.meta.url), 'utf8').split('\n');
  const end = next ? rows.findIndex((row) => row.includes(next)) : rows.length;
  expect(end).toBeGreaterThanOrEqual(0);
  const scratch = useScratch({ 't.jsonl': [...rows.slice(0, end), ...extra].join('\n') });
  return readLastTurn(host, join(scratch.project, 't.jsonl'));
}

describe('Claude Code', () => {
  const read = (next: string, ...extra: string[]) => before('claude-code', next, ...extra);

  test('a finished turn has its prompt, calls, reply and model', async () => {
    expect(await read('REWAKEMSG: go')).toMatchObject({
      ended: true,
      worker: { model: 'claude-sonnet-5-6', effort: 'medium' },
      turn: {
        startedBy: 'user',
        prompt: 'hello ENV',
        reply: 'Reply 2',
        ending: 'finished',
        toolCalls: [{ name: 'Bash', result: 'Exit code 1\nCLAUDECODE=1', failed: true }],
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
});

describe('Codex', () => {
  const read = (next: string, ...extra: string[]) => before('codex', next, ...extra);

  test.each([
    ['"Reply 4"', false, { toolCalls: [{ result: expect.stringContaining('"exit_code":1') }] }],
    ['"text":"next"', true, { prompt: 'hello ENV', reply: 'Reply 4', ending: 'finished' }],
    [
      'HookPrompt',
      false,
      { prompt: 'PATCH', reply: 'Reply 9', toolCalls: [{ name: 'apply_patch' }] },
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
});

test.each(['claude-code', 'codex'] as const)(
  '%s: no file or no known row is no turn',
  async (host) => {
    const { project } = useScratch({ odd: 'null\n[]\n{"type":"user"}\n"event_msg"\n\0\n' });
    expect(await readLastTurn(host, join(project, 'odd'))).toBeUndefined();
    expect(await readLastTurn(host, join(project, 'missing'))).toBeUndefined();
  },
);

test('rows come back whole and reversed at any chunk size, except overlong ones', async () => {
  const scratch = useScratch();
  const rows = fc.array(fc.string({ unit: 'grapheme' }));
  await fc.assert(
    fc.asyncProperty(rows, fc.integer({ min: 1, max: 40 }), async (written, chunkBytes) => {
      scratch.write({ t: written.join('\n') });
      const read = [];
      const options = { chunkBytes, rowBytes: 24 };
      for await (const row of rowsFromEnd(join(scratch.project, 't'), options)) read.unshift(row);
      expect(read).toEqual(written.filter((row) => row && Buffer.byteLength(row) <= 24));
    }),
  );
});

test('a transcript is found by its whole session id only', async () => {
  const { home, env } = useScratch();
  const claude = '.claude/projects/-home-dev-project/aa-bb.jsonl';
  const codex = '.codex/sessions/2026/01/02/rollout-2026-01-02T03-04-05-cc-dd.jsonl';
  writeFiles(home, { [claude]: '', [codex]: '', '.codex/sessions/2026/02/01/other': '' });

  expect(await findTranscript(env, 'claude-code', 'aa-bb')).toBe(join(home, claude));
  expect(await findTranscript(env, 'codex', 'cc-dd')).toBe(join(home, codex));
  expect(await findTranscript(env, 'codex', 'dd')).toBeUndefined();
  expect(await findTranscript(env, 'claude-code', '../-home-dev-project/aa-bb')).toBeUndefined();
});
