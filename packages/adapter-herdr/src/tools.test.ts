import { createKit } from '@advisor-kit/runtime';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { paneTools, withToolBudget } from './tools.js';

test('each question to a pane gets its own budget, and the files as they then are', async () => {
  const scratch = useScratch({ 'a.txt': 'one' });
  const kit = createKit({ env: scratch.env, cwd: scratch.project });
  const run = paneTools(kit, 'socket name');
  const read = () => run('read', { path: 'a.txt' });
  const ask = (timeoutMs) =>
    withToolBudget(
      kit,
      { socket: 'socket', name: 'name' },
      { maxToolCalls: 1, timeoutMs },
      async () => [await read(), await read()].join('|'),
    );

  expect(await ask(600_000)).toMatch(/^1: one\n\nYour tool budget is spent.*\|Not run/);
  scratch.write({ 'a.txt': 'two' });
  expect(await ask(700_000)).toMatch(/^1: two\n.*\|Not run/s);
  // A person who types in the pane is not held to the last question's budget.
  expect([await read(), await read()]).toEqual(['1: two', '1: two']);
});
