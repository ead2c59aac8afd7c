import { generateKeyPairSync } from 'node:crypto';
import { rmSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '@advisor-kit/testkit';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { describe, expect, test } from 'vitest';
import { fileTools, noBudget } from '../advisor/file-tools.js';
import { createKit } from '../system/kit.js';
import { loadSettings } from '../system/settings.js';
import { collectDiff } from './show-change.js';
import { commitSnapshot } from './snapshot.js';

function setUp(files) {
  const scratch = useScratch(files);
  const kit = createKit({ env: scratch.env, cwd: scratch.project });
  return {
    scratch,
    kit,
    diff: async () => collectDiff(kit, await loadSettings(kit)),
    tools: async (more) => fileTools(kit, await loadSettings(kit), { ...noBudget, ...more }),
  };
}

describe("a host's deny rule", () => {
  const claude = (rule) =>
    JSON.stringify({ permissions: { deny: ['Bash(rm:*)', `Read(${rule})`] } });
  const codex = (table) => `default_permissions = "p"\n[permissions.p.filesystem]\n${table}`;

  test.each([
    ['project/.claude/settings.json', claude('./data/customers.csv'), true],
    ['project/.claude/settings.json', `\ufeff${claude('*.CSV').slice(0, -1)},\r\n}`, true],
    ['project/.claude/settings.local.json', claude('/data/**'), true],
    ['project/.codex/config.toml', codex('":workspace_roots" = { "**/*.csv" = "deny" }'), true],
    ['project/.geminiignore', '# Private\r\ndata/\r\n', true],
    ['home/.claude/settings.json', claude('//**/customers.csv'), false],
    ['home/.claude/settings.json', claude('/PROJECT/data'), false],
    ['home/.codex/config.toml', codex('"PROJECT/data" = "deny"'), false],
  ])('in %s, %j, withholds the file. It is a gap: %s', async (path, rules, isGap) => {
    const { scratch, diff, tools } = setUp({ 'data/customers.csv': 'old', 'a.ts': 'code' });
    writeFiles(scratch.root, { [path]: rules.replace('PROJECT', scratch.project) });
    scratch.write({ 'data/customers.csv': 'Canary' });
    const { run } = await tools();

    const { text, gaps } = await diff();
    expect([text.includes('Canary'), gaps.length > 0]).toEqual([false, isGap]);
    expect(await run('read', { path: 'data/customers.csv' })).toContain('denied path');
    expect(await run('grep', { pattern: 'Canary' })).toBe('(Nothing.)');
    expect(await run('read', { path: 'a.ts' })).toBe('1: code');
  });
});

test('a hunk that starts inside a key is redacted, and the lines after it keep their numbers', async () => {
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 1024 });
  const pem = privateKey.export({ type: 'pkcs1', format: 'pem' }).trim().split('\n');
  const source = (last) => `${pem.map((line) => `key += "${line}\\n";`).join('\n')}\n${last}\n`;
  const { scratch, diff, tools } = setUp({ 'key.js': source('before();') });
  scratch.write({ 'key.js': source('after();') });

  const { patch } = await diff();
  for (const line of pem.slice(1, -1)) expect(patch).not.toContain(line);
  expect(patch).toMatch(/@@\n( .*redacted.*\n){3}-before\(\);\n\+after\(\);\n$/);
  const last = pem.length + 1;
  expect(await (await tools()).run('read', { path: 'key.js', fromLine: last })).toBe(
    `${last}: after();`,
  );
});

test('a file behind an encrypting filter is never sent, and a touch is no change', async () => {
  const { scratch, diff, tools } = setUp({
    'plain.txt': 'one',
    '.gitattributes': '*.md filter=git-crypt',
  });
  scratch.git('config', 'filter.git-crypt.clean', 'base64');
  scratch.write({ 'a.md': 'Canary\n' });
  scratch.git('add', '-A');
  scratch.git('commit', '-qm', 'Add');
  utimesSync(join(scratch.project, 'a.md'), 1, 1);
  expect((await diff()).paths).toEqual([]);
  expect(await (await tools()).run('read', { path: 'a.md' })).not.toContain('Canary');

  // Naming a filter hides no edit.
  scratch.write({ '.gitattributes': '[anp]* filter=git-crypt', 'plain.txt': 'two' });
  scratch.write({ 'a.md': 'Canary, edited\n', 'new.md': 'Canary' });
  const { text, omitted, gaps } = await diff();
  expect(text).not.toContain('Canary');
  expect(omitted.map(({ path, reason }) => `${path} ${reason}`).sort()).toEqual(
    ['a.md', 'new.md', 'plain.txt'].map((path) => `${path} behind a filter`),
  );
  expect(gaps).toHaveLength(1);
});

describe('the file tools', () => {
  const lines = Array.from({ length: 12 }, (_, at) => `line ${at + 1} f(x)`).join('\r\n');

  test('read the revision that they are given, whatever the disk holds', async () => {
    const { scratch, kit, tools } = setUp({ 'src/a.txt': lines });
    const { run } = await tools({ revision: await commitSnapshot(kit, 'HEAD') });
    rmSync(join(scratch.project, 'src'), { recursive: true });
    scratch.write({ 'later.txt': 'line' });

    expect(await run('list', {})).toBe('src/a.txt');
    expect(
      await run('read', { path: join(scratch.project, 'src/a.txt'), fromLine: 2, toLine: 3 }),
    ).toBe('2: line 2 f(x)\n3: line 3 f(x)');
    expect(await run('read', { path: 'src/a.txt', fromLine: 50 })).toBe('The file has 12 lines.');
    expect(await run('grep', { pattern: 'line (2|3|12) ', path: './src/', context: 1 })).toMatch(
      /^src\/a.txt\n1- .*\n2: .*\n3: .*\n4- .*\n--\n11- .*\n12: line 12 f\(x\)$/,
    );
    for (const pattern of ['7 f(x)', '7 F(', '(?:line|row) 7(?!\\d)'])
      expect(await run('grep', { pattern, context: 0 })).toBe('src/a.txt\n7: line 7 f(x)');
    expect(await run('grep', { pattern: 'line', path: '*.txt' })).toMatch(/^There is no file or/);
  });

  test('reach into a nested repository and through a link, and no search spells a secret', async () => {
    const { scratch, tools } = setUp({ 'db.ts': 'const password = "Canary";' });
    scratch.write({ 'inner/b.txt': 'nested', 'inner/.env': 'nested' });
    scratch.git('-C', 'inner', 'init', '-q');
    symlinkSync('inner/b.txt', join(scratch.project, 'link'));
    const { run } = await tools();

    expect(await run('read', { path: 'link' })).toBe('1: nested');
    expect(await run('grep', { pattern: 'nested' })).toBe('inner/b.txt\n1: nested');
    expect(await run('grep', { pattern: 'password = "C.*' })).toBe('(Nothing.)');
    expect(await run('grep', { pattern: 'password' })).toContain('[redacted]');
  });

  test('count calls that are made at once, and close when the time is spent', async () => {
    const { tools } = setUp({ 'a.txt': 'a' });
    const counted = await tools({ maxToolCalls: 2 });
    await Promise.all([1, 2, 3].map(() => counted.run('list', {})));
    expect(counted.uses).toHaveLength(2);
    expect(await (await tools({ timeoutMs: 0 })).run('list', {})).toMatch(/^Not run.*Answer now/);
  });
});
