import { expect, test } from 'vitest';
import { fakeHost } from '../advisor/fixtures/fake-host.js';
import { useWorld, verdict } from './fixtures/world.js';

const content = Array(9).fill({ type: 'tool_use' });
const nineReads = JSON.stringify({ type: 'assistant', message: { id: 'm', content, usage: {} } });
const result = verdict('answer', 'By hand.');
const answer = JSON.stringify({ type: 'result', is_error: false, result });

/** Its advisor reads nine times before it answers, or with `always` even when it has no tools. */
async function useReader(limit: number, { always = false } = {}) {
  const world = await useWorld();
  world.scratch.configure(`via: claude\nmodel: scripted\nlead.maxToolCalls: ${limit}`);
  const reads = `case "$*" in ${always ? '*' : '*--mcp-config*'}) echo '${nineReads}'${limit < 9 ? '; exit' : ''};; esac`;
  const recorded = fakeHost(world.scratch, 'claude', { last: `${reads}; echo '${answer}'` });
  const runs = () => recorded('runs').trim().split('\n');
  return {
    ...world,
    recorded,
    tools: () => runs().map((args) => args.includes('--mcp-config')),
  };
}

test('an advisor may use every tool call that lead.maxToolCalls allows', async () => {
  const { play, tools } = await useReader(9);
  expect(await play('Which lexer?')).toContain('By hand.');
  expect(tools()).toEqual([true]);
});

test('one that goes far past the limit is asked again without tools, and told why', async () => {
  const { play, tools, recorded } = await useReader(2);
  expect(await play('Which lexer?')).toContain('By hand.');
  expect(tools()).toEqual([true, false]);
  expect(recorded('stdin')).toMatch(/Which lexer\?.*Answer now/);
});

test('one that passes it twice is not asked a third time', async () => {
  const { play, tools, view } = await useReader(2, { always: true });
  expect(await play('Which lexer?')).toBeUndefined();
  expect([tools().length, (await view()).hold.cause]).toEqual([2, 'advisor_tool_limit']);
});
