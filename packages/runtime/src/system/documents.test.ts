import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeFiles } from '@advisor-kit/testkit';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { defineDocuments } from './documents.js';
import { safeName } from './files.js';
import { identifyProcess, tryLock, withLock } from './lock.js';

const schema = z.object({ count: z.number() });
const counters = defineDocuments({ name: 'counters', version: 1, schema });

function setUp() {
  const warnings = [];
  return { kit: { home: useScratch().advisorHome, warn: (it) => warnings.push(it) }, warnings };
}

test('concurrent updates all count, in files that only the user can read', async () => {
  const { kit } = setUp();
  const add = () => counters.update(kit, '../a b', (it) => ({ count: (it?.count ?? 0) + 1 }));
  await Promise.all(Array.from({ length: 30 }, add));
  expect(await counters.list(kit)).toEqual([{ count: 30 }]);
  expect(statSync(counters.path(kit, '../a b')).mode & 0o777).toBe(0o600);
  expect(statSync(kit.home).mode & 0o777).toBe(0o700);
  expect(readdirSync(join(kit.home, 'locks'))).toEqual([]);
});

test.each(['', '{"version":1,"da', '[]', 'null', '{"version":1,"data":{"count":"x"}}'])(
  'a file holding %j is set aside and named',
  async (content) => {
    const { kit, warnings } = setUp();
    const path = counters.path(kit, 'a');
    writeFiles('/', { [path]: content });
    expect(await counters.read(kit, 'a')).toBeUndefined();
    const [aside] = readdirSync(dirname(path));
    expect(readFileSync(join(dirname(path), aside), 'utf8')).toBe(content);
    expect(warnings).toEqual([expect.stringContaining(aside)]);
  },
);

test('an older format is migrated, and a newer one is left alone', async () => {
  const { kit } = setUp();
  const doubled = ({ count }) => ({ count: count * 2 });
  const next = defineDocuments({
    name: 'counters',
    version: 2,
    schema,
    migrations: { 1: doubled },
  });
  await counters.update(kit, 'a', () => ({ count: 4 }));
  expect(await next.update(kit, 'a', (it) => ({ ...it }))).toEqual({ count: 8 });
  await expect(counters.update(kit, 'a', () => ({ count: 0 }))).rejects.toThrow(/newer/);
  expect(await next.read(kit, 'a')).toEqual({ count: 8 });
});

test("a living owner keeps its lock, and a dead one's is taken at once", async () => {
  const { kit } = setUp();
  const lock = await tryLock(kit, 'a');
  await expect(withLock(kit, 'a', () => 1, { waitMs: 20 })).rejects.toThrow(`${process.pid}`);
  await lock.release();

  // The same process id, from before a reboot.
  const folder = join(kit.home, 'locks', safeName('a'));
  writeFiles(folder, { [`${identifyProcess().pid}-12345-x`]: '' });
  writeFileSync(join(folder, '.DS_Store'), '');
  const winners = await Promise.all(Array.from({ length: 10 }, () => tryLock(kit, 'a')));
  expect(winners.filter(Boolean)).toHaveLength(1);
});
