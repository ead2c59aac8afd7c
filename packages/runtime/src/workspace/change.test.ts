import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { defaultSettings } from '@advisor-kit/core/settings';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { describe, expect, test } from 'vitest';
import { createKit } from '../system/kit.js';
import { changeBetween, readPatch } from './change.js';
import { linesOf } from './changed-files.js';
import { showChange, showChangeInParts } from './show-change.js';
import { commitSnapshot, mergeBaseSnapshot, stagedSnapshot, takeSnapshot } from './snapshot.js';

function setUp(files) {
  const scratch = useScratch(files);
  const kit = createKit({ env: scratch.env, cwd: scratch.project });
  const snap = () => takeSnapshot(kit, defaultSettings);
  const between = (from, to, options) => changeBetween(kit, defaultSettings, from, to, options);
  const since = async (from) => between(from, await snap());
  const commit = (...where) => {
    scratch.git(...where, 'add', '-A');
    scratch.git(...where, '-c', 'user.name=a', '-c', 'user.email=a@b.c', 'commit', '-qm', 'more');
  };
  return { scratch, kit, snap, between, since, commit, at: (it) => join(scratch.project, it) };
}

const summary = ({ files }) => files.map((it) => `${it.unread ?? it.status} ${it.path}`);
const numbered = (count, make) => Object.fromEntries(Array.from({ length: count }, make));
const listing = (folder) =>
  readdirSync(folder, { recursive: true }).map((it) => [it, statSync(join(folder, it)).mtimeMs]);

describe('a snapshot', () => {
  test('changes nothing in the repository, and runs none of its programs', async () => {
    const { scratch, snap, since, at } = setUp({ 'a.ts': 'one\n', 'same.ts': 'same\n' });
    const program = `#!/bin/sh\ntouch '${at('../ran')}'\ncat\n`;
    scratch.write({
      '.git/hooks/post-index-change': program,
      '.gitattributes': '*.ts filter=a=b diff=spy\n',
    });
    chmodSync(at('.git/hooks/post-index-change'), 0o755);
    for (const key of [
      'filter.a=b.clean',
      'core.fsmonitor',
      'diff.spy.textconv',
      'diff.external',
    ]) {
      scratch.git('config', key, at('.git/hooks/post-index-change'));
    }
    scratch.git('config', 'filter.a=b.required', 'true');
    const before = listing(at('.git'));
    const first = await snap();
    scratch.write({ 'a.ts': 'two\n', 'copy.ts': 'same\n' });
    expect(summary(await since(first))).toEqual(['modified a.ts', 'added copy.ts']);
    expect(listing(at('.git'))).toEqual(before);
    expect(existsSync(at('../ran'))).toBe(false);
  });

  test('copies no denied file, and still sees it change', async () => {
    const { scratch, kit, snap, since } = setUp();
    const first = await snap();
    scratch.write({ '.env': 'plain-canary', 'a.ts': 'seen' });
    expect(summary(await since(first))).toEqual(['denied path .env', 'added a.ts']);
    const store = ['--git-dir', join(kit.home, 'snapshots/sha1')];
    const stored = scratch.git(...store, 'cat-file', '--batch-all-objects', '--batch');
    expect(stored).toContain('seen');
    expect(stored).not.toContain('plain-canary');
  });

  test('drops old copies, and keeps those that are still in use', async () => {
    const { scratch, kit, snap, since } = setUp();
    scratch.write({ 'old.ts': 'old', 'kept.ts': 'kept' });
    const old = await snap();
    const store = join(kit.home, 'snapshots/sha1');
    for (const [name] of listing(store)) utimesSync(join(store, name), 1, 1);
    scratch.write({ 'old.ts': 'new' });
    const fresh = await snap();
    scratch.write({ 'kept.ts': 'edited' });
    expect(linesOf((await since(fresh)).files[0], '-')).toEqual(['kept']);
    await expect(since(old)).rejects.toMatchObject({ code: 'no_diff' });
  });

  test('works in a plain folder, but not in the home folder', async () => {
    const { scratch, kit, snap, since, at } = setUp({ 'a.ts': 'one\n' });
    rmSync(at('.git'), { recursive: true });
    const first = await snap();
    scratch.write({ 'a.ts': 'two\n' });
    expect(summary(await since(first))).toEqual(['modified a.ts']);
    const atHome = takeSnapshot({ ...kit, cwd: scratch.env.HOME }, defaultSettings);
    await expect(atHome).rejects.toThrow('holds your home folder');
  });

  test.each([
    ['a split index', ['update-index', '--split-index']],
    ['a sparse index', ['sparse-checkout', 'set', '--sparse-index', 'in']],
  ])('reads %s', async (_, command) => {
    const { scratch, kit, since } = setUp({ 'in/a.ts': 'a\n', 'out/b.ts': 'b\n' });
    scratch.git(...command);
    scratch.write({ 'in/a.ts': 'changed\n' });
    expect(summary(await since(await commitSnapshot(kit, 'HEAD')))).toEqual(['modified in/a.ts']);
  });

  test('reads a merge that has a conflict, and a file that became a folder', async () => {
    const { scratch, kit, since, commit, at } = setUp({ 'a.ts': 'base\n', lib: 'file\n' });
    for (const branch of ['one', 'two']) {
      scratch.git('checkout', '-qb', branch, ...(branch === 'two' ? ['HEAD~'] : []));
      scratch.write({ 'a.ts': `${branch}\n` });
      commit();
    }
    expect(() => scratch.git('merge', 'one')).toThrow();
    rmSync(at('lib'));
    scratch.write({ 'lib/b.ts': 'inner\n' });
    const change = await since(await commitSnapshot(kit, 'HEAD'));
    expect(summary(change)).toEqual(['modified a.ts', 'added lib/b.ts', 'deleted lib']);
    await expect(stagedSnapshot(kit)).rejects.toMatchObject({ code: 'unmerged' });
  });
});

describe('a change', () => {
  test('holds what was committed too, and nothing that the user had edited before', async () => {
    const { scratch, snap, since, commit } = setUp({ 'a.ts': 'one\n', 'mine.ts': 'old\n' });
    scratch.write({ 'mine.ts': 'new\n' });
    const first = await snap();
    scratch.write({ 'a.ts': 'two\n' });
    commit();
    expect(summary(await since(first))).toEqual(['modified a.ts']);
  });

  test('reaches into a submodule and a nested repository, but not another worktree', async () => {
    const { scratch, kit, snap, since, commit, at } = setUp();
    scratch.write({ 'sub/a.ts': 'one\n', 'nested/b.ts': 'one\n' });
    scratch.git('init', '-q', 'sub');
    commit('-C', 'sub');
    scratch.git('-c', 'advice.addEmbeddedRepo=false', 'add', 'sub');
    scratch.git('init', '-q', 'nested');
    const first = await snap();
    scratch.git('worktree', 'add', '-q', '.trees/other');
    scratch.write({ 'sub/a.ts': 'the bug\n', 'sub/.env': 'x', 'nested/b.ts': 'two\n' });
    const change = await since(first);
    expect(summary(change).sort()).toEqual([
      'denied path sub/.env',
      'modified nested/b.ts',
      'modified sub/a.ts',
    ]);
    expect(await showChange(kit, change)).toMatchObject({
      patch: expect.stringContaining('+the bug'),
      gaps: [],
    });
    rmSync(at('nested'), { recursive: true });
    expect((await showChange(kit, await since(first))).gaps).toHaveLength(1);
  });

  test('shows 40 renames as renames, and the one new line first', async () => {
    const files = numbered(40, (_, n) => [`src/${n}.ts`, `line ${n}\n`.repeat(600)]);
    const { scratch, kit, snap, since } = setUp(files);
    const first = await snap();
    scratch.git('mv', 'src', 'lib');
    scratch.write({ 'lib/7.ts': `${files['src/7.ts']}the bug\n` });
    const { patch, gaps } = await showChange(kit, await since(first));
    expect(patch.slice(0, 200)).toContain('+the bug');
    expect(patch.match(/^rename to/gm)).toHaveLength(40);
    expect(gaps).toEqual([]);
  });

  test('puts new source before 450 files of an environment, which are a gap', async () => {
    const { scratch, kit, snap, since } = setUp();
    const first = await snap();
    scratch.write(numbered(450, (_, n) => [`.venv/lib/${n}.py`, `x = ${n}\n`]));
    scratch.write({ 'feature.py': 'the bug\n'.repeat(20) });
    const { paths, gaps } = await showChange(kit, await since(first));
    expect(paths[0]).toBe('feature.py');
    expect(gaps).toEqual(['all or part of 51 of 451 changed files']);
  });

  test('shows text that attributes call binary, and takes only a picture for no gap', async () => {
    const { scratch, kit, snap, since } = setUp({ '.gitattributes': '* -diff\n' });
    const first = await snap();
    scratch.write({ 'a.ts': 'the bug\n', 'logo.png': '\0' });
    expect(await showChange(kit, await since(first))).toMatchObject({ paths: ['a.ts'], gaps: [] });
    scratch.write({ 'b.ts': '// \0\nthe bug\n' });
    expect((await showChange(kit, await since(first))).gaps).toHaveLength(1);
  });

  test('runs between commits and the index, with a choice of context', async () => {
    const { scratch, kit, between, commit } = setUp({ 'a.ts': '1\n2\n3\n' });
    scratch.git('branch', 'base');
    scratch.write({ 'a.ts': '1\ntwo\n3\n' });
    commit();
    scratch.write({ 'staged.ts': 'x\n', 'loose.ts': 'y\n' });
    scratch.git('add', 'staged.ts');
    const head = await commitSnapshot(kit, 'HEAD');
    const branch = await between(await mergeBaseSnapshot(kit, 'base', 'HEAD'), head, {
      context: 0,
    });
    expect(branch.files[0].hunks).toMatchObject([{ newStart: 2, lines: ['-2', '+two'] }]);
    expect(summary(await between(head, await stagedSnapshot(kit)))).toEqual(['added staged.ts']);
    expect(await commitSnapshot(kit, '--all')).toBeUndefined();
  });

  test('is split into parts that lose no line', async () => {
    const { scratch, kit, snap, since } = setUp();
    const first = await snap();
    const lines = Array.from({ length: 900 }, (_, n) => `line ${n}`);
    scratch.write({ 'long.ts': `${lines.join('\n')}\n`, 'short.ts': 'short\n' });
    const change = await since(first);
    const parts = await showChangeInParts(kit, change, { maxLength: 2000, maxParts: 9 });
    const shown = parts.flatMap(({ patch }) => patch.match(/(?<=^\+).*/gm));
    expect(shown).toEqual(['short', ...lines]);
    expect(parts[0].patch).toContain('@@ -0,0 +1,1 @@\n+short');
    expect(Math.max(...parts.map(({ patch }) => patch.length))).toBeLessThanOrEqual(2000);
    expect(parts.flatMap(({ gaps }) => gaps)).toEqual([]);
    const few = await showChangeInParts(kit, change, { maxLength: 2000, maxParts: 2 });
    expect(few.at(-1).omitted).toEqual([{ path: 'long.ts', reason: 'its end, for length' }]);
  });
});

describe('a patch', () => {
  const body = 'same\n'.repeat(20);
  const expected = ['added new é.ts', 'binary a.dat', 'deleted gone.ts', 'denied path .env'];

  test.each([[[]], [['--binary']], [['--no-prefix']]])('is read from git diff %s', (flags) => {
    const { scratch, at } = setUp({ 'gone.ts': 'x\n', 'a.dat': '\0a', 'b/c.ts': '-- a\n' });
    scratch.write({ 'new é.ts': body, '.env': 'canary', 'a.dat': '\0b', 'b/c.ts': '++ b\n' });
    rmSync(at('gone.ts'));
    scratch.git('add', '-A');
    const text = execFileSync('git', ['diff', '--staged', ...flags], { cwd: scratch.project });
    for (const saved of [String(text), String(text).replaceAll('\n', '\r\n')]) {
      const change = readPatch(defaultSettings, saved);
      expect(summary(change).sort()).toEqual([...expected, 'modified b/c.ts']);
      expect(JSON.stringify(change)).not.toContain('canary');
    }
  });

  const edit = (before, after) => `--- ${before}\n+++ ${after}\n@@ -1 +1 @@\n-a\n+canary\n`;

  test.each([
    ['Only in b/src: new.js', 'unreadable b/src/new.js'],
    ['Binary files a/tool and b/tool differ', 'binary b/tool'],
    ['Submodule lib 1234567..89abcde:\n  > More', 'another repository lib'],
    ['* Unmerged path y.js', 'unreadable y.js'],
  ])('that only says %j has a gap', async (line, named) => {
    const change = readPatch(defaultSettings, `${edit('a/x.js', 'b/x.js')}${line}\n`);
    expect(summary(change)).toContain(named);
    expect((await showChange(setUp().kit, change)).gaps).toHaveLength(1);
  });

  test('of a merge is refused, and not read as empty', () => {
    const text = 'diff --cc x\n--- a/x\n+++ b/x\n@@@ -1,1 -1,1 +1,1 @@@\n- a\n -b\n++c\n';
    expect(() => readPatch(defaultSettings, text)).toThrow('combined diff');
  });

  test.each([
    ['old/private/a', 'new/private/a'],
    ['../before/private/a', './private/a'],
    ['private/a', '/tmp/a'],
  ])('between %s and %s keeps to the denied paths', (before, after) => {
    const change = readPatch({ ...defaultSettings, denyPaths: ['/private/'] }, edit(before, after));
    expect(change.files).toMatchObject([{ unread: 'denied path', hunks: [] }]);
  });

  test.each(['Hello.', '--- a/x\n+++ b/x\n@@ -1,3 +1,3 @@\n-a\n', '@@ -1 +1 @@\n-a\n+b\n'])(
    'is refused when it is %j',
    (text) => expect(() => readPatch(defaultSettings, text)).toThrow('The patch'),
  );
});
