import { readdirSync, readFileSync, rmSync, statSync, truncateSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { repositoryRoot, writeFiles } from '@advisor-kit/testkit';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';

const packages = join(repositoryRoot, 'packages');

/** The built launcher, before a program that only prints a word. */
function installation() {
  const scratch = useScratch();
  const dist = join(scratch.root, 'cli/dist');
  const compiled = join(dist, '../compiled');
  const install = (word) =>
    writeFiles(dist, { 'main.cjs': `module.exports = { main: () => console.log('${word}') };` });
  writeFiles(dist, { 'launch.cjs': readFileSync(join(packages, 'cli/dist/launch.cjs')) });
  install('one');
  async function start() {
    const { stdout, stderr } = await scratch.run('node', [join(dist, 'launch.cjs'), 'review']);
    return stdout + stderr;
  }
  return {
    scratch,
    compiled,
    install,
    start,
    kept: () => join(compiled, ...readdirSync(compiled)),
  };
}

test('compiled code is kept once, outside the home, and is added to when it is old', async () => {
  const { scratch, start, kept } = installation();
  await start();
  const first = statSync(kept()).ino;
  expect(await start()).toBe('one');
  expect(statSync(kept()).ino).toBe(first);
  utimesSync(kept(), 0, 0);
  expect(await start()).toBe('one');
  expect(statSync(kept()).ino).not.toBe(first);
  expect(readdirSync(scratch.home)).toEqual(['.gitconfig']);
});

test('an upgrade of the same length does not run the old code', async () => {
  const { install, start } = installation();
  await start();
  install('two');
  expect(await start()).toBe('two');
});

test('a cache that is cut short, or cannot be written, changes nothing', async () => {
  const { compiled, start, kept } = installation();
  await start();
  truncateSync(kept(), 200);
  expect(await start()).toBe('one');
  rmSync(compiled, { recursive: true });
  writeFiles(join(compiled, '..'), { compiled: 'a file in the way' });
  expect(await start()).toBe('one');
});

// Otherwise a pattern with such a character would match in the tests of the source, and not when built.
test('every bundle is ASCII, since it is read as Latin-1', () => {
  const bundles = readdirSync(packages)
    .map((name) => join(packages, name, 'dist'))
    .flatMap((dist) => readdirSync(dist).map((file) => join(dist, file)))
    .filter((path) => path.endsWith('.cjs'));
  expect(bundles.length).toBeGreaterThan(5);
  expect(bundles.filter((path) => /[\x80-\xff]/.test(readFileSync(path, 'latin1')))).toEqual([]);
});
