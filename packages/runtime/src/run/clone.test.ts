import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { describe, expect, test } from 'vitest';
import { openClone, removeTrees } from './clone.js';
import { branch, shell, useTrees } from './fixtures/trees.js';

const token = ['ghp', 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'].join('_');
const read = (...path) => readFileSync(join(...path), 'utf8');

describe('whatever the worker does with git', () => {
  test('its files are the work, earlier tasks stay, and the user’s repository is unchanged', async () => {
    const scratch = useScratch({ 'a.txt': 'a\n', 'kept.log': '', '.gitignore': '*.log\n' });
    shell(
      scratch,
      'git add -f kept.log; git commit -qm Log; git tag v1; echo mine > a.txt; git stash -q',
    );
    const state = () =>
      shell(
        scratch,
        'git for-each-ref | grep -v advisor/; git stash list; git status -s; cat .git/config',
      );
    const before = state();
    const { clone, work, land } = await useTrees(scratch);
    const scripts = [
      'git stash -q; ! git stash pop',
      'git checkout -q main',
      'git reset -q --hard HEAD~1',
      'git commit -q --amend -m Amended',
      'git checkout -q -b mine; echo draft > NEW; git add -A; git commit -qm Mine',
      'git tag -d v1; git branch -f main HEAD; git config core.bare true',
      'git checkout -q --orphan other; git rm -rq --cached .',
      'rm -rf .git',
      'git reset -q --hard HEAD~2; rm -rf .git',
      'git checkout -q main; git checkout -q --orphan other',
      'echo new > NEW; git add -A; rm -rf .git/objects',
      'echo junk > .git/index; touch .git/index.lock .git/HEAD.lock',
      'git update-index --assume-unchanged a.txt; echo "*" > .git/info/exclude',
      `! git -C ${scratch.project} commit --allow-empty -m Out; ! git push ${scratch.project} HEAD:x`,
    ];
    for (const [index, script] of scripts.entries()) {
      const name = `file ${index}é`;
      const { candidate } = await work(
        `${script.replace('NEW', `'${name}'`)}\necho new > '${name}'`,
      );
      expect(candidate?.files, script).toEqual([name]);
      const base = await land(candidate);
      await clone.release();
      await clone.start({ name: `task-${index + 2}`, base });
    }
    expect(state()).toBe(before);
    expect(scratch.git('for-each-ref', 'refs/advisor')).toBe('');
    scratch.git('fsck', '--strict');
    scratch.git('checkout', '-q', branch);
  });

  test('an edit to an old version of a file, with no .git to say so, keeps the later lines', async () => {
    const { clone, work, land } = await useTrees(useScratch({ a: '1\n2\n3\n4\n' }));
    const base = await land((await work('echo earlier >> a')).candidate);
    await clone.start({ name: 'task-2', base });
    await work('git checkout -q main; rm -rf .git; sed s/1/later/ a > b; mv b a');
    expect(read(clone.root, 'a')).toBe('later\n2\n3\n4\nearlier\n');
  });

  test('nothing in its .git runs outside the sandbox, or is written through', async () => {
    const scratch = useScratch();
    const { work } = await useTrees(scratch, { enabled: false });
    const mark = join(scratch.home, 'ran');
    const { candidate } = await work(`
      git config filter.x.clean 'touch ${mark}; cat'; git config core.fsmonitor 'touch ${mark}'
      echo '* filter=x' > .gitattributes
      mkdir ${scratch.home}/own; rm -r .git/info; ln -s ${scratch.home}/own .git/info`);
    expect(candidate.files).toEqual(['.gitattributes']);
    expect([mark, join(scratch.home, 'own/exclude')].filter(existsSync)).toEqual([]);
  });

  test('an edit to a file that git was told to skip counts, and does not reach the next task', async () => {
    const { clone, base, work } = await useTrees(useScratch({ a: '1\n', b: '1\n', 'c/d': '' }));
    const { candidate } = await work(`git update-index --assume-unchanged a
      git update-index --skip-worktree b; echo 22 > a; echo 22 > b; rm -r c; ln -s a c`);
    expect(candidate.files).toEqual(['a', 'b', 'c', 'c/d']);
    await clone.start({ name: 'task-2', base });
    expect(await work('test "$(cat a b c/d)" = "1\n1"')).toMatchObject({ kind: 'unchanged' });
  });

  test('a file that it stops tracking leaves the commit, although it is still there', async () => {
    const { work } = await useTrees(useScratch({ 'local.db': '' }));
    const { candidate } = await work('git rm -q --cached local.db; echo local.db > .gitignore');
    expect(candidate.files).toEqual(['.gitignore', 'local.db']);
  });

  test('a clone that git cannot read goes back, and is then kept whole', async () => {
    const { clone, base, work } = await useTrees(useScratch());
    const { problem } = await work('echo work > a; mkfifo b; mv b README.md');
    expect(problem).toMatchObject({ cause: 'unreadable' });
    expect(problem.check.output).toContain('README.md');
    expect(read((await clone.keep('Unfinished\n')).folder, 'a')).toBe('work\n');
    await clone.start({ name: 'task-2', base });
    expect(await work('grep hello README.md')).toMatchObject({ kind: 'unchanged' });
  });

  test('a stash or a branch that it left behind is kept under a ref', async () => {
    const scratch = useScratch();
    const { clone, work, warnings } = await useTrees(scratch);
    await work(`echo stashed > README.md; git stash -q
      git checkout -qb side; echo aside > README.md; git commit -qam Side; git checkout -q -`);
    await clone.release();
    const refs = scratch.git('for-each-ref', '--format=%(refname)', 'refs/advisor').split('\n');
    expect(refs.map((ref) => scratch.git('show', `${ref}:README.md`))).toEqual([
      'aside',
      'stashed',
    ]);
    expect(warnings).toHaveLength(2);
  });
});

describe('what a commit leaves out', () => {
  test('ignored files are named, fail the check, and are kept with parked work', async () => {
    const scratch = useScratch({ '.gitignore': 'lib/\n' });
    const { clone, base, work, check } = await useTrees(scratch, {
      setup: 'mkdir lib; touch lib/old',
    });
    const { candidate, leftOut } = await work(
      'echo 1 > lib/util.js; echo 2 > main.js; mkdir __pycache__; touch __pycache__/x',
    );
    expect({ files: candidate.files, leftOut }).toEqual({
      files: ['main.js'],
      leftOut: ['lib/util.js'],
    });
    expect(await check(candidate.commit, 'ls lib')).toMatchObject({ stdout: 'old\n' });

    const kept = await clone.keep(`Unfinished: use ${token}\n`);
    expect(scratch.git('show', `${kept.ref}:lib/util.js`)).toBe('1');
    expect(scratch.git('log', '-1', '--format=%s', kept.ref)).toBe('Unfinished: use [redacted]');
    await clone.start({ name: 'task-1', base, work: kept.candidate });
    expect(await work('test -f lib/util.js')).toMatchObject({ candidate: { files: ['main.js'] } });
    const forced = await work('git add -f lib/util.js');
    expect(forced.candidate.files).toEqual(['lib/util.js', 'main.js']);
  });

  test('the setup’s files and the user’s own are there, and are never committed', async () => {
    const scratch = useScratch({
      '.gitignore': '.env\nother\n',
      '.worktreeinclude': '.env\r\n*.wip\r\n',
    });
    scratch.write({
      '.env': 'API_TOKEN=plain-but-private\n',
      other: '',
      'a.wip': '',
      'LOCAL.md': '',
    });
    const more = { setup: `cp ${scratch.project}/other made.txt`, include: ['LOCAL.md'] };
    const { base, work, check } = await useTrees(scratch, more);
    const added = await work('test -f made.txt; git add -A; git add -f .env LOCAL.md; touch new');
    expect(added.candidate.files).toEqual(['new']);
    expect((await check(base, 'LC_ALL=C ls -A')).stdout.split('\n')).toEqual([
      '.env',
      '.git',
      '.gitignore',
      '.worktreeinclude',
      'made.txt',
      '',
    ]);
    expect((await work('cp .env .env.test')).problem).toEqual({
      cause: 'denied',
      paths: ['.env.test'],
    });
    expect((await work('mv .env.test notes')).problem).toEqual({
      cause: 'secret',
      paths: ['notes'],
    });
    expect(await work('rm notes; echo API_TOKEN= > .env.example')).toMatchObject({
      kind: 'candidate',
    });
  });

  test('a new secret goes back, and never enters the user’s repository', async () => {
    const old = token.replace('a1', 'z9');
    const scratch = useScratch({ fixture: old, '.gitattributes': '*.lock -diff\n' });
    scratch.env.DB_PASSWORD = 'postgres';
    const { clone, work } = await useTrees(scratch);
    const harmless = `cp fixture moved; echo 'password = "hunter22" postgres://app:app123@localhost/db' > test.py`;
    expect(await work(harmless)).toMatchObject({ kind: 'candidate' });
    expect((await work(`echo ${token} > a.lock`)).problem).toEqual({
      cause: 'secret',
      paths: ['a.lock'],
    });
    const { candidate, folder } = await clone.keep('Unfinished\n');
    expect(candidate.files).toEqual(['moved', 'test.py']);
    expect(read(folder, 'a.lock')).toContain(token);
    expect(scratch.git('cat-file', '--batch-all-objects', '--batch')).not.toContain(token);
  });

  test.each([
    ['a new repository', 'git init -q inner; echo work > inner/file', 'inner'],
    [
      'a committed one',
      'git init -q inner; cd inner; echo work > file; git add .; git commit -qm A; cd ..; git add .; git commit -qm B',
      'inner',
    ],
    [
      'an ignored worktree',
      'git worktree add -q --detach .trees/a; echo work > .trees/a/file',
      '.trees/a',
    ],
  ])('work in %s is kept, and no commit points to it', async (_, script, path) => {
    const { clone, base, work } = await useTrees(useScratch({ '.gitignore': '.trees\n' }));
    expect((await work(`${script}; touch own`)).problem).toMatchObject({ cause: 'nested' });
    const { candidate, folder } = await clone.keep('Unfinished\n');
    expect(candidate.files).toEqual(['own']);
    expect(read(folder, path, 'file')).toBe('work\n');
    await clone.start({ name: 'task-2', base });
    expect(await work(`test ! -e ${path}`)).toMatchObject({ kind: 'unchanged' });
  });

  test('a folder that the setup or a worker left empty takes new files', async () => {
    const scratch = useScratch({ 'old/a': '' });
    shell(scratch, 'ln -s /usr/bin/true .git/hooks/pre-commit');
    const { base, work, check } = await useTrees(scratch, { setup: 'mkdir -p db/migrations' });
    await work('rm old/a');
    const { candidate } = await work('touch old/b db/migrations/1.sql');
    expect(candidate.files).toEqual(['db/migrations/1.sql', 'old/a', 'old/b']);
    expect(await check(base, 'test -d db/migrations')).toMatchObject({ exitCode: 0 });
  });

  test('an oversized change is refused before git reads it', async () => {
    const { work } = await useTrees(useScratch());
    const { problem } = await work('touch small; dd if=/dev/null of=huge bs=1 seek=300000000');
    expect(problem).toEqual({ cause: 'large', paths: ['huge'] });
  });
});

describe('the setup', () => {
  function addNpm(scratch, script) {
    scratch.write({
      '../bin/npm': `#!/bin/sh\n[ "$2" != --package-lock-only ] || exit 0\n${script}\n`,
    });
    shell(scratch, 'chmod +x ../bin/npm');
  }

  test.each([
    ['npm ci', 'dist'],
    ['npm ci && npm run generate', 'node_modules/.client'],
  ])('`%s`, which builds %s, builds it for each commit that is checked', async (setup, folder) => {
    const scratch = useScratch({ 'src/a': 'old\n', '.gitignore': 'dist\n' });
    addNpm(scratch, `mkdir -p ${folder}; cp src/* ${folder}`);
    const { base, work, check } = await useTrees(scratch, { setup });
    await check(base, 'true');
    const { candidate } = await work('echo new > src/a');
    expect(await check(candidate.commit, `cat ${folder}/a`)).toMatchObject({ stdout: 'new\n' });

    const moved = await work('mv src/a src/b');
    expect(await check(moved.candidate.commit, `ls ${folder}`)).toMatchObject({ stdout: 'b\n' });
  });

  test("keeps a compiler's cache from one commit to the next", async () => {
    const scratch = useScratch({ '.gitignore': 'target\n' });
    const setup = 'mkdir -p target; echo built >> target/log';
    const { base, work, check } = await useTrees(scratch, { setup });
    await check(base, 'true');
    const { candidate } = await work('touch a');
    expect(await check(candidate.commit, 'cat target/log')).toMatchObject({
      stdout: 'built\nbuilt\n',
    });
  });

  test('runs once for each tree, and again when a manifest changes or its files are gone', async () => {
    const scratch = useScratch({ 'package.json': '1\n', 'package-lock.json': '1\n', a: '' });
    const log = join(scratch.home, 'log');
    const install = 'mkdir -p node_modules; cp package.json node_modules/installed';
    addNpm(scratch, `echo >> ${log}; ${install}; cp package.json package-lock.json; echo x > a`);
    const more = { setup: 'npm install', enabled: false };
    const { clone, base, work, check } = await useTrees(scratch, more);
    const count = () => read(log).length;
    const first = await work('touch new');
    expect(first.candidate.files).toEqual(['new']);
    await check(base, 'touch left-by-a-check');
    expect(await check(first.candidate.commit, 'test ! -e left-by-a-check')).toMatchObject({
      exitCode: 0,
    });
    await clone.start({ name: 'task-2', base });
    expect(count()).toBe(2);

    const { candidate } = await work('echo 2 > package.json');
    expect(candidate.files).toEqual(['package-lock.json', 'package.json']);
    expect(await check(candidate.commit, 'cat node_modules/installed a')).toMatchObject({
      stdout: '2\n',
    });
    await clone.start({ name: 'task-3', base: candidate.commit });
    expect(count()).toBe(4);
    await work('git clean -fdxq');
    await clone.start({ name: 'task-4', base: candidate.commit });
    expect(read(clone.root, 'node_modules/installed')).toBe('2\n');
  });

  test('that refuses a stale lockfile gets a fresh one', async () => {
    const scratch = useScratch({ 'pyproject.toml': '1\n', 'uv.lock': '1\n' });
    shell(
      scratch,
      `printf '#!/bin/sh\ngrep -v bad pyproject.toml > uv.lock\n' > ../bin/uv; chmod +x ../bin/uv`,
    );
    const { work } = await useTrees(scratch, { setup: 'cmp pyproject.toml uv.lock' });
    expect((await work('echo 2 > pyproject.toml')).candidate.files).toEqual([
      'pyproject.toml',
      'uv.lock',
    ]);
    const { problem } = await work('echo bad > pyproject.toml');
    expect(problem).toMatchObject({ cause: 'setup', check: { command: 'uv lock' } });
  });
});

test('a lockfile that two tasks changed is made again, and is no conflict', async () => {
  const scratch = useScratch({ 'a/pyproject.toml': '', 'b/pyproject.toml': '', 'uv.lock': '' });
  scratch.write({ '../bin/uv': '#!/bin/sh\ncat */pyproject.toml > uv.lock\n' });
  shell(scratch, 'chmod +x ../bin/uv');
  const { clone, base, work, land } = await useTrees(scratch);
  const tip = await land((await work('echo one > a/pyproject.toml')).candidate);
  await clone.start({ name: 'task-2', base });
  const { candidate } = await work('echo two > b/pyproject.toml');
  expect((await clone.start({ name: 'task-2', base: tip, work: candidate })).conflicts).toEqual([]);
  expect(scratch.git('show', `${(await work('')).candidate.commit}:uv.lock`)).toBe('one\ntwo');
});

test('a conflict goes back to the worker with markers, which cannot be committed', async () => {
  const scratch = useScratch({ a: '0\n' });
  const { trees, clone, base, checkouts, work, land } = await useTrees(scratch);
  const other = await openClone(trees, 2);
  await other.start({ name: 'task-2', base });
  const tip = await land((await work('echo 2 > a; touch same', other)).candidate);

  const apart = await checkouts.apply((await work('touch b')).candidate, tip);
  expect(apart.candidate).toMatchObject({ parent: tip, files: ['b'] });
  const equal = await work('rm b; touch same');
  expect(await checkouts.apply(equal.candidate, tip)).toEqual({ kind: 'empty' });
  const { candidate } = await work('echo 1 > a');
  expect(await checkouts.apply(candidate, tip)).toEqual({ kind: 'conflict', paths: ['a'] });

  const started = await clone.start({ name: 'task-1', base: tip, work: candidate });
  expect(started.conflicts).toEqual(['a']);
  expect((await work('git add a')).problem).toEqual({ cause: 'conflict', paths: ['a'] });
  const parked = await clone.keep('Unfinished\n');
  expect(parked.ref).toBe('refs/advisor/run-1/task-1');

  await clone.start({ name: 'task-1', base: tip, work: parked.candidate });
  expect((await work('')).problem).toEqual({ cause: 'conflict', paths: ['a'] });
  expect((await work('echo 12 > a')).candidate).toMatchObject({ parent: tip, files: ['a'] });
});

test('work that a killed run left is under a ref before its folder is reused or removed', async () => {
  const scratch = useScratch();
  const { trees, clone, base } = await useTrees(scratch);
  shell(scratch, `echo one > ${clone.root}/a`);
  const resumed = await openClone(trees, 1);
  expect(resumed.task).toBe('task-1');
  await resumed.start({ name: 'task-1', base });
  shell(scratch, `test ! -e ${clone.root}/a; echo two > ${clone.root}/a`);
  await removeTrees(trees);
  expect(existsSync(clone.root)).toBe(false);
  const kept = ['task-1', 'task-1-2'].map((it) =>
    scratch.git('show', `refs/advisor/run-1/${it}:a`),
  );
  expect(kept).toEqual(['one', 'two']);
});
