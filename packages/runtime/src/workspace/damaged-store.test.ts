import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { defaultSettings } from '@advisor-kit/core/settings';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { createKit } from '../system/kit.js';
import { changeBetween, changeBetweenCommits } from './change.js';
import { progressSince } from './follow.js';
import { uncommittedChange } from './show-change.js';
import { commitSnapshot, stagedSnapshot, takeSnapshot } from './snapshot.js';

const eachObject =
  (damage, isChosen = (_id) => true) =>
  (store, blob) => {
    const objects = join(store, 'objects');
    for (const name of readdirSync(objects, { recursive: true })) {
      if (!/^\w\w\/\w+$/.test(name) || !isChosen(name.replace('/', '') === blob)) continue;
      const bytes = readFileSync(join(objects, name));
      rmSync(join(objects, name));
      writeFileSync(join(objects, name), damage(bytes));
    }
  };

const damages = {
  'every object is empty': eachObject(() => ''),
  "one file's copy is empty": eachObject(
    () => '',
    (isBlob) => isBlob,
  ),
  "one file's copy is cut short": eachObject(
    (bytes) => bytes.subarray(0, -8),
    (isBlob) => isBlob,
  ),
  'every object is zeros': eachObject((bytes) => Buffer.alloc(bytes.length)),
  'HEAD is empty': (store) => writeFileSync(join(store, 'HEAD'), ''),
  'the empty folders are gone': (store) => rmSync(join(store, 'refs'), { recursive: true }),
};

function setUp() {
  const scratch = useScratch({ 'src/a.ts': 'one\n' });
  scratch.write({ 'src/a.ts': 'committed\n' });
  scratch.git('commit', '-qam', 'Change it');
  scratch.write({ 'src/a.ts': 'staged\n' });
  scratch.git('add', '--all');
  scratch.write({ 'src/a.ts': 'uncommitted\n' });
  const kit = createKit({ env: scratch.env, cwd: scratch.project });
  const store = join(kit.home, 'snapshots/sha1');
  return {
    kit,
    damageWith: (damage) => damage(store, scratch.git('hash-object', 'src/a.ts')),
    scratch,
  };
}

const readers = {
  uncommitted: async (kit) => (await uncommittedChange(kit, defaultSettings)).change,
  staged: async (kit) =>
    changeBetween(
      kit,
      defaultSettings,
      await commitSnapshot(kit, 'HEAD'),
      await stagedSnapshot(kit),
    ),
  committed: async (kit) =>
    (await changeBetweenCommits(kit, defaultSettings, { from: 'HEAD~1', to: 'HEAD' })).change,
};

test.each(Object.entries(damages))('the store is rebuilt when %s', async (_, damage) => {
  const { kit, damageWith } = setUp();
  for (const [line, read] of Object.entries(readers)) {
    const before = await read(kit);
    expect(before.files[0].hunks[0].lines).toContain(`+${line}`);
    damageWith(damage);
    expect(await read(kit)).toEqual(before);
  }
});

test('an earlier state that is lost with the store is a gap', async () => {
  const { scratch, kit, damageWith } = setUp();
  const base = await takeSnapshot(kit, defaultSettings);
  damageWith(damages['every object is empty']);
  scratch.write({ 'src/a.ts': 'later\n' });
  const { change, gaps } = await progressSince(kit, defaultSettings, base);
  expect(change.files[0].hunks[0].lines).toContain('+later');
  expect(gaps).toEqual([expect.stringContaining('earlier state')]);
});

test('a commit that git does not know is named', async () => {
  const range = { from: 'mian', to: 'HEAD' };
  await expect(changeBetweenCommits(setUp().kit, defaultSettings, range)).rejects.toThrow('mian');
});
