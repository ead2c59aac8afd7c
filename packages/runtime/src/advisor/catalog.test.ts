import { writeFiles } from '@advisor-kit/testkit';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { kitIn } from './fixtures/calls.js';
import { captured, fakeHost } from './fixtures/fake-host.js';
import { readCatalog } from './vendors.js';

const claudeFile = (fetchedAt, models) =>
  JSON.stringify({ version: 2, fetchedAt, catalog: { surface: 'cc', config: { models } } });

test('claude’s newest readable catalog wins, without hidden models', async () => {
  const scratch = useScratch();
  scratch.env.CLAUDE_CONFIG_DIR = scratch.root;
  writeFiles(`${scratch.root}/cache/model-catalog`, {
    'a-cc.json': claudeFile(1, [{ id: 'stale' }]),
    'b-cc.json': claudeFile(2, [
      { id: 'locked', section: 'main', disabled: true },
      { id: 'older', section: 'overflow' },
      { id: 'best', section: 'main', thinking: { effort_options: [{ id: 'low' }, { id: 'max' }] } },
      { id: 'retired', section: 'deprecated' },
    ]),
    'c-cc.json': '{"fetchedAt":',
    'd-other.json': claudeFile(3, [{ id: 'other' }]),
  });

  expect(await readCatalog(kitIn(scratch), 'claude')).toEqual([
    { model: 'best', efforts: ['low', 'max'] },
    { model: 'older' },
  ]);
});

test('codex’s own cache is ranked by priority, and codex is not started', async () => {
  const scratch = useScratch();
  const recorded = fakeHost(scratch, 'codex', {});
  const models = [
    { slug: 'second', priority: 10, visibility: 'list' },
    { slug: 'hidden', priority: 0, visibility: 'hide' },
    { slug: 'first', priority: 2, supported_reasoning_levels: [{ effort: 'high' }] },
  ];
  writeFiles(scratch.home, { '.codex/models_cache.json': JSON.stringify({ models }) });

  expect(await readCatalog(kitIn(scratch), 'codex')).toEqual([
    { model: 'first', efforts: ['high'] },
    { model: 'second' },
  ]);
  expect(recorded('runs')).toBe('');
});

test('without that cache codex is asked once a day, however many ask', async () => {
  const scratch = useScratch();
  const recorded = fakeHost(scratch, 'codex', { stdout: captured('codex/models.json') });
  const lists = await Promise.all([1, 2, 3].map(() => readCatalog(kitIn(scratch), 'codex')));
  expect(lists.map(([best]) => best.model)).toEqual(Array(3).fill('gpt-6.3-astra'));
  expect(recorded('runs')).toBe('debug models\n');

  await readCatalog(kitIn(scratch, { now: () => new Date(Date.now() + 25 * 3_600_000) }), 'codex');
  expect(recorded('runs')).toBe('debug models\n'.repeat(2));
});

test('a missing or broken catalog is no error', async () => {
  const scratch = useScratch();
  writeFiles(scratch.home, { '.codex/models_cache.json': '[]' });
  fakeHost(scratch, 'codex', { stdout: 'panic', last: 'exit 1' });

  expect(await readCatalog(kitIn(scratch), 'claude')).toBeUndefined();
  expect(await readCatalog(kitIn(scratch), 'codex')).toBeUndefined();
});
