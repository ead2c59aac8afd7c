import { expect, test } from 'vitest';
import { fakeHost } from '../advisor/fixtures/fake-host.js';
import { useWorld, verdict } from './fixtures/world.js';

const content = Array(3).fill({ type: 'tool_use' });
const threeReads = JSON.stringify({ type: 'assistant', message: { id: 'm', content, usage: {} } });
const result = verdict('answer', 'By hand.');
const answer = JSON.stringify({ type: 'result', is_error: false, result });

/** Its advisor reads three times before it answers, or with `always` even when it has no tools. */
async function useReader(limit: number, { always = false } = {}) {
  const world = await useWorld();
  world.scratch.configure(`via: claude\nmodel: scripted\nlead.maxToolCalls: ${limit}`);
  const reads = `case "$*" in ${always ? '*' : '*Grep*'}) echo '${threeReads}';; esac`;
  const recorded = fakeHost(world.scratch, 'claude', { last: `${reads}; echo '${answer}'` });
  const runs = () => recorded('runs').trim().split('\n');
  return {
    ...world,
    recorded,
    tools: () => runs().map((args) => /--tools[ =](\S*)/.exec(args)[1]),
  };
}

test('an advisor may use every tool call that lead.maxToolCalls allows', async () => {
  const { play, tools } = await useReader(3);
  expect(await play('Which lexer?')).toContain('By hand.');
  expect(tools()).toEqual(['Read,Grep,Glob']);
});

test('one that passes the limit is asked again without tools, and told why', async () => {
  const { play, tools, recorded } = await useReader(2);
  expect(await play('Which lexer?')).toContain('By hand.');
  expect(tools()).toEqual(['Read,Grep,Glob', '']);
  expect(recorded('stdin')).toMatch(/Which lexer\?.*Answer now/);
});

test('one that passes it twice is not asked a third time', async () => {
  const { play, tools, view } = await useReader(2, { always: true });
  expect(await play('Which lexer?')).toBeUndefined();
  expect([tools().length, (await view()).hold.cause]).toEqual([2, 'advisor_tool_limit']);
});
