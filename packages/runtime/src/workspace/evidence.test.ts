import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { defaultSettings } from '@advisor-kit/core/settings';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { createKit } from '../system/kit.js';
import { readAttachment } from './files.js';
import { collectDiff } from './show-change.js';

function setUp(files) {
  const scratch = useScratch(files);
  const kit = createKit({ env: scratch.env, cwd: scratch.project });
  return { scratch, kit, at: (path) => join(scratch.project, path) };
}

test('copes with odd entries, lists what it left out, and leaves the index alone', async () => {
  const { scratch, kit, at } = setUp({ 'a.ts': 'one\n', 'gone.ts': 'bye\n', 'logo.png': '\0a' });
  scratch.write({
    'a.ts': 'two\n',
    'logo.png': '\0b',
    '-rf *\n"é".ts': 'odd name\n',
    'empty.ts': '',
    'blob.bin': Buffer.from([1, 0, 2]),
    'huge.ts': 'x'.repeat(2_000_000),
    'long.ts': `first\n${'line\n'.repeat(20_000)}last\n`,
    'sub/.env.local': 'plain-canary',
    'private/notes.txt': 'plain-canary',
    '../outside.txt': 'plain-canary',
  });
  rmSync(at('gone.ts'));
  symlinkSync('../outside.txt', at('link'));
  execFileSync('mkfifo', [at('pipe')]);
  writeFileSync(Buffer.concat([Buffer.from(at('bad')), Buffer.from([0xff])]), 'x');
  scratch.git('init', '--quiet', 'nested');
  scratch.write({ 'nested/inner.ts': 'inside\n' });
  const index = readFileSync(at('.git/index'));

  const diff = await collectDiff(kit, { ...defaultSettings, denyPaths: ['private/'] });
  for (const part of ['+two', '-bye', 'odd name', 'empty.ts', 'a link to', 'first', 'last']) {
    expect(diff.patch).toContain(part);
  }
  expect(diff.patch).toContain('b/nested/inner.ts');
  expect(diff.patch).toContain('b/bad\ufffd');
  expect(Object.fromEntries(diff.omitted.map(({ path, reason }) => [path, reason]))).toEqual({
    'logo.png': 'binary',
    'blob.bin': 'binary',
    'huge.ts': 'too large',
    'long.ts': 'its middle, for length',
    'sub/.env.local': 'denied path',
    'private/notes.txt': 'denied path',
  });
  expect(diff.text).not.toContain('plain-canary');
  expect(readFileSync(at('.git/index'))).toEqual(index);
});

test('a small source change comes first among 300 new files and a huge lockfile', async () => {
  const { scratch, kit } = setUp({ 'z.ts': 'fine\n', 'package-lock.json': '{}\n' });
  const bulk = Array.from({ length: 300 }, (_, n) => [`gen/${n}.ts`, 'word '.repeat(4600)]);
  scratch.write({
    ...Object.fromEntries(bulk),
    'z.ts': 'the bug\n',
    'package-lock.json': 'entry\n'.repeat(900_000),
  });
  const diff = await collectDiff(kit, defaultSettings);
  expect(diff.patch.slice(0, 200)).toContain('+the bug');
  expect(diff.patch.length).toBeLessThanOrEqual(200_000);
  expect(diff.omitted).toContainEqual({ path: 'package-lock.json', reason: 'generated, modified' });
  expect(diff.text).toMatch(/and 2\d\d more$/);
});

test('works before the first commit, and says so outside a repository', async () => {
  const { scratch, kit, at } = setUp();
  scratch.git('update-ref', '-d', 'HEAD');
  expect(await collectDiff(kit, defaultSettings)).toMatchObject({
    text: expect.stringContaining('against an empty repository'),
    patch: expect.stringContaining('hello'),
  });
  rmSync(at('.git'), { recursive: true });
  await expect(collectDiff(kit, defaultSettings)).rejects.toMatchObject({ exitCode: 2 });
});

test('an attachment is refused when denied, disguised, binary, huge or outside', async () => {
  const { scratch, kit, at } = setUp({ '.env': 'x', 'a.bin': '\0', big: 'x'.repeat(600_000) });
  scratch.write({ '../outside.txt': 'x', '../home/.ssh/config': 'x' });
  symlinkSync('.env', at('harmless.txt'));
  symlinkSync('../outside.txt', at('inside.txt'));
  execFileSync('mkfifo', [at('pipe')]);
  const codeOf = (path, workspace) =>
    readAttachment({ ...kit, workspace }, defaultSettings, path).catch(({ code }) => code);

  expect(await codeOf('.env')).toBe('denied_path');
  expect(await codeOf('harmless.txt')).toBe('denied_path');
  expect(await codeOf('../home/.ssh/config')).toBe('denied_path');
  expect(await codeOf('a.bin')).toBe('binary_file');
  expect(await codeOf('big')).toBe('file_too_large');
  expect(await codeOf('pipe')).toBe('not_a_file');
  expect(await codeOf('absent')).toBe('file_not_found');
  expect(await codeOf('inside.txt', scratch.project)).toBe('outside_workspace');
  expect(await codeOf('inside.txt')).toEqual({ path: 'inside.txt', text: 'x' });
});
