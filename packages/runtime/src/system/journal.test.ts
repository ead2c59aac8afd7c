import { appendFileSync, mkdirSync, truncateSync, writeFileSync } from 'node:fs';
import { useScratch } from '@advisor-kit/testkit/vitest';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  journalFolder,
  journalLimits,
  listSegments,
  readJournal,
  record,
  segmentPath,
} from './journal.js';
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
  expect(data.list[0].deep.length).toBeLessThanOrEqual(journalLimits.textLength);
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
  const { segments, segmentBytes } = journalLimits;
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

const stored = { at: '2026-01-01T00:00:00.000Z', mode: 'lead', event: 'turn', project: '/p' };

test('numbers entries in order, across writers, segments, damage and lines of an older release', async () => {
  const { kit, note } = setUp();
  await Promise.all(['a', 'b', 'c'].map((text) => note(text)));
  appendFileSync(
    segmentPath(kit, 1),
    `${JSON.stringify({ version: 1, ...stored, text: 'old' })}\n`,
  );
  writeFileSync(segmentPath(kit, 2), '{"version":2,"seq":9');
  await note('d', { data: { task: 7 }, attempt: 2 });
  const numbers = async (query) => (await readJournal(kit, query)).map(({ seq }) => seq);
  expect(await numbers()).toEqual([1, 2, 3, 0, 4]);
  expect(await numbers({ after: 2 })).toEqual([3, 4]);
  expect(await readJournal(kit, { limit: 1 })).toMatchObject([{ version: 2, task: 7, attempt: 2 }]);
});

test('a line of version 1 keeps every field, and gains the typed ones', async () => {
  const { kit } = setUp();
  const data = { id: 'g1', command: 'rm -r src', task: 3 };
  const old = {
    version: 1,
    ...stored,
    mode: 'guard',
    event: 'hold',
    text: 'g1: It loses work.',
    data,
  };
  mkdirSync(journalFolder(kit), { recursive: true });
  writeFileSync(segmentPath(kit, 1), JSON.stringify(old));
  expect(await readJournal(kit)).toEqual([
    { ...old, seq: 0, task: 3, data: { ...data, reason: 'It loses work.' } },
  ]);
});

test('reads back any texts in order, whatever blank lines lie between them', async () => {
  const { kit, texts } = setUp();
  mkdirSync(journalFolder(kit), { recursive: true });
  const lines = fc.array(fc.tuple(fc.string({ unit: 'binary' }), fc.nat(2)));
  const property = fc.asyncProperty(lines, async (all) => {
    const lineOf = ([text, blanks], index) =>
      '\n'.repeat(blanks) + JSON.stringify({ version: 2, seq: index + 1, ...stored, text });
    writeFileSync(segmentPath(kit, 1), all.map(lineOf).join('\n'));
    expect(await texts()).toEqual(all.map(([text]) => text));
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});
