import { appendFileSync, mkdirSync, truncateSync, writeFileSync } from 'node:fs';
import { storageRules } from '@advisor-kit/core/rules/storage';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { journalFolder, listSegments, readJournal, record, segmentPath } from './journal.js';
import { createKit } from './kit.js';

function setUp() {
  const { env, project } = useScratch();
  const warnings = [];
  const kit = createKit({ env, cwd: project, warn: (it) => warnings.push(it) });
  const note = (text, more) => record(kit, { mode: 'consult', event: 'note', text, ...more });
  const texts = async (query) => (await readJournal(kit, query)).map(({ text }) => text);
  return { kit, warnings, note, texts };
}

test('gives the newest matching entries, oldest first', async () => {
  const { note, texts } = setUp();
  for (const text of ['a', 'b', 'c', 'd']) await note(text, { run: text === 'c' ? 'y' : 'x' });
  expect(await texts({ run: 'x', limit: 2 })).toEqual(['b', 'd']);
  expect(await texts({ since: '2999-01-01' })).toEqual([]);
});

test('redacts nested fields before it shortens them', async () => {
  const { kit, note } = setUp();
  const secret = `sk-${'Canary'.repeat(5000)}`;
  await note('x', { data: { list: [{ deep: `${secret} ${'y '.repeat(9000)}` }] } });
  const [{ data }] = await readJournal(kit);
  expect(data.list[0].deep).toMatch(/^\[redacted\] y/);
  expect(data.list[0].deep.length).toBeLessThanOrEqual(storageRules.journal.textLength);
});

test('half a line left by a crash costs no other entry, and is reported', async () => {
  const { kit, note, texts, warnings } = setUp();
  await note('before');
  appendFileSync(segmentPath(kit, 1), '{"version":1,"at');
  await note('after');
  expect(await texts()).toEqual(['before', 'after']);
  expect(warnings).toEqual([expect.stringContaining('skipped 1 line')]);
});

test('stays within its count of segments', async () => {
  const { kit, note, texts } = setUp();
  const { segments, segmentBytes } = storageRules.journal;
  mkdirSync(journalFolder(kit), { recursive: true });
  for (let n = 1; n <= segments; n++) writeFileSync(segmentPath(kit, n), '');
  truncateSync(segmentPath(kit, segments), segmentBytes);
  await note('newest');
  const kept = await listSegments(kit);
  expect([kept.length, kept[0], kept.at(-1)]).toEqual([segments, segments + 1, 2]);
  expect(await texts({ limit: 1 })).toEqual(['newest']);
});

test('a journal that cannot be written warns instead of failing the work', async () => {
  const { kit, note, warnings } = setUp();
  writeFileSync(kit.home, 'a file where the folder should be');
  await note('x');
  expect(warnings).toEqual([expect.stringContaining('could not be written')]);
});
