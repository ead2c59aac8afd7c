import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { describe, expect, test } from 'vitest';
import { branch, shell, useTrees } from './fixtures/trees.js';

const has = (program, ...args) => spawnSync(program, args).status === 0;
const hook = (scratch, path, script) => {
  scratch.write({ [path]: `#!/bin/sh\n${script}\n` });
  shell(scratch, `chmod +x ${path}`);
};

test('the branch moves only from where the run saw it, and never under a checkout', async () => {
  const scratch = useScratch();
  const { repo, base, work, land } = await useTrees(scratch);
  const { candidate } = await work('touch a');
  shell(scratch, `git checkout -q ${branch}`);
  expect(await repo.advance(base, candidate.commit)).toEqual({ checkedOutIn: scratch.project });
  shell(scratch, 'git commit -q --allow-empty -m Mine; git checkout -q main');
  expect(await repo.advance(base, candidate.commit)).toBe('stale');
  shell(scratch, `git branch -f ${branch} main`);
  const commit = await land(candidate, 'Add é\n\nAdvisor-Task: run-1/1\n');
  const logged = { commit, subject: 'Add é', trailers: { 'Advisor-Task': ['run-1/1'] } };
  expect(await repo.log(base)).toEqual([{ ...logged, reverts: [] }]);
  shell(scratch, `git merge -q --squash ${branch}; git commit -q --no-edit`);
  expect(await repo.log(base, 'HEAD')).toMatchObject([{ trailers: logged.trailers }]);
});

test.each(['project', 'linked'])(
  'the branch stays while the user rebases it in %s',
  async (name) => {
    const scratch = useScratch();
    const { repo, base, work } = await useTrees(scratch);
    const { candidate } = await work('touch a');
    const rebase = `git -C ../${name} -c 'sequence.editor=echo break >' rebase -i main ${branch}`;
    shell(scratch, `git worktree add -q --detach ../linked; ${rebase}`);
    const checkedOutIn = join(scratch.root, name);
    expect(await repo.advance(base, candidate.commit)).toEqual({ checkedOutIn });
  },
);

describe('the user’s hooks', () => {
  test('mend or refuse the work, and are confined', async () => {
    const scratch = useScratch();
    shell(scratch, 'git config core.hooksPath .husky/_');
    hook(
      scratch,
      '.husky/_/pre-commit',
      `touch ~/escaped hook.out; git diff --cached --name-only | grep bad && exit 1
      grep -q tidy a || { echo tidy >> a; exit 1; }`,
    );
    const { work } = await useTrees(scratch);
    const { candidate } = await work('git config core.hooksPath /dev/null; echo a > a');
    expect(candidate.files).toEqual(['a']);
    expect(scratch.git('show', `${candidate.commit}:a`)).toBe('a\ntidy');
    const { problem } = await work('touch bad');
    expect(problem).toMatchObject({
      cause: 'hook',
      check: { output: expect.stringContaining('bad') },
    });
    expect(existsSync(join(scratch.home, 'escaped'))).toBe(false);
  });

  test('see the message, and none of them pushes', async () => {
    const scratch = useScratch();
    shell(scratch, 'git init -q --bare ../remote; git remote add origin ../remote');
    const push = `git push ${scratch.root}/remote HEAD:refs/heads/pushed`;
    hook(scratch, '.git/hooks/post-commit', push);
    hook(
      scratch,
      '.git/hooks/commit-msg',
      `${push}; grep -q ^feat "$1" && echo 'feat: mended' > "$1"`,
    );
    const { checkouts, work, land } = await useTrees(scratch, { enabled: false });
    const { candidate } = await work('touch a; git add a; git commit -qm feat');
    expect(await checkouts.finish(candidate, 'Bad\n')).toMatchObject({
      problem: { cause: 'hook' },
    });
    await land(candidate, 'feat: a\n\nAdvisor-Task: run-1/1\n');
    expect(scratch.git('log', '-1', '--format=%T %B', branch)).toBe(
      `${candidate.tree} feat: mended\n\nAdvisor-Task: run-1/1\n`,
    );
    expect(shell(scratch, 'git -C ../remote for-each-ref')).toBe('');
  });
});

test('commits have the identity and the signature that the user’s folder has', async () => {
  const scratch = useScratch();
  const signer = `cat > /dev/null; test -e ~/unlocked || { echo 'The key is locked' >&2; exit 2; }
    printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; printf -- '-----BEGIN PGP SIGNATURE-----\\n\\n-----END PGP SIGNATURE-----\\n'`;
  hook(scratch, '../bin/gpg', signer);
  scratch.write({ '../home/work': '[user]\nname = "Zoë \\"Z\\" Work"\n[commit]\ngpgsign\n' });
  scratch.git('config', '--global', `includeIf.gitdir:${scratch.project}/.path`, '~/work');
  const { repo, work, land } = await useTrees(scratch);
  await expect(repo.proveSigner()).rejects.toMatchObject({
    code: 'signer_failed',
    message: expect.stringContaining('sign'),
  });
  shell(scratch, 'touch ~/unlocked');
  await repo.proveSigner();
  const { candidate } = await work(`touch a; git add a; git commit -qm A; git log -1 | grep Zoë`);
  const commit = scratch.git('cat-file', 'commit', await land(candidate));
  expect(commit).toMatch(/author Zoë "Z" Work.*gpgsig/s);
});

describe('a check cannot import from the user’s checkout', () => {
  test('by a search path or by its name', async () => {
    const scratch = useScratch({ 'src/shop': 'old\n' });
    scratch.env.PYTHONPATH = join(scratch.project, 'src');
    const { work, check } = await useTrees(scratch);
    const { candidate } = await work('echo new > src/shop');
    const ran = await check(
      candidate.commit,
      `git log -1 -s > /dev/null && cat $PYTHONPATH/shop ${scratch.project}/src/shop`,
    );
    expect(ran).toMatchObject({ stdout: 'new\n', exitCode: 1 });
  });

  test.for([true, false])(
    'by an editable install, with a sandbox: %s',
    async (enabled, { skip }) => {
      skip(!has('/usr/bin/python3', '-c', 'import venv'), 'Python is not installed.');
      const scratch = useScratch({ 'src/shop.py': 'print("old")\n', '.gitignore': '.venv\n' });
      shell(
        scratch,
        'python3 -m venv --without-pip .venv; cd .venv/lib/*/site-packages; echo $OLDPWD/src > shop.pth',
      );
      scratch.env.VIRTUAL_ENV = join(scratch.project, '.venv');
      scratch.env.PATH = `${scratch.env.VIRTUAL_ENV}/bin:${scratch.env.PATH}`;
      const { work, check } = await useTrees(scratch, { enabled });
      const { candidate } = await work(`echo 'print("new")' > src/shop.py`);
      expect(await check(candidate.commit, 'python -c "import shop"')).toMatchObject({
        stdout: 'new\n',
      });
    },
  );
});

describe('a repository', () => {
  test('with submodules has them checked out, and work in one is kept', async () => {
    const scratch = useScratch();
    shell(
      scratch,
      `git config --global protocol.file.allow always
      for name in deep sub; do git init -q ../$name; (cd ../$name; echo $name > file; git add .; git commit -qm A); done
      (cd ../sub; git submodule -q add ../deep; git commit -qm Deep)
      git submodule -q add ../sub; git submodule -q update --init --recursive; git commit -qm Sub
      rm -rf ../sub ../deep; git config --global --unset protocol.file.allow`,
    );
    const { repo, clone, base, work, check } = await useTrees(scratch);
    const { candidate } = await work('cat sub/file sub/deep/file > both');
    expect(await check(candidate.commit, 'cat both sub/deep/file')).toMatchObject({
      stdout: 'sub\ndeep\ndeep\n',
    });
    const { problem } = await work('cd sub; echo work > file; git commit -qam Work');
    expect(problem).toEqual({ cause: 'nested', paths: ['sub'] });
    const kept = await clone.keep('Unfinished\n');
    expect(kept.candidate.files).toEqual(['both']);
    expect(scratch.git('-C', join(kept.folder, 'sub'), 'show', 'HEAD:file')).toBe('work');
    await clone.start({ name: 'task-2', base });
    expect(await work('grep sub sub/file')).toMatchObject({ kind: 'unchanged' });
    scratch.git('-C', 'sub', 'submodule', 'deinit', '--all');
    expect(await repo.emptySubmodules()).toEqual(['sub/deep']);
  });

  test('with LFS has its contents, and gets those of new files', async ({ skip }) => {
    skip(!has('/usr/bin/git', 'lfs', 'version'), 'git-lfs is not installed.');
    const scratch = useScratch({ 'old.bin': 'old\n' });
    shell(
      scratch,
      'git lfs install; git lfs track "*.bin"; git add .; git add --renormalize .; git commit -qm LFS',
    );
    const { work, check, land } = await useTrees(scratch);
    const { candidate } = await work('cat old.bin old.bin > new.bin');
    expect(candidate.files).toEqual(['new.bin']);
    expect(scratch.git('show', `${candidate.commit}:new.bin`)).toContain('oid sha256:');
    expect(await check(candidate.commit, 'cat new.bin')).toMatchObject({ stdout: 'old\nold\n' });
    await land(candidate);
    scratch.git('checkout', '-q', branch);
    expect(readFileSync(join(scratch.project, 'new.bin'), 'utf8')).toBe('old\nold\n');
  });

  const source =
    'git config uploadpack.allowFilter true; git commit -q --allow-empty -m Two; mv ../project ../source; cd ..';
  test.for([
    ['sparse', 'git sparse-checkout set in'],
    ['shallow', `${source}; git clone -q --depth 1 file://$PWD/source project`],
    [
      'partial and sparse',
      `${source}; git clone -q --filter=blob:none --sparse file://$PWD/source project; git -C project sparse-checkout set in`,
    ],
    ['a linked worktree', `${source}; git -C source worktree add -q ../project`],
    ['SHA-256', 'rm -rf .git; git init -q --object-format=sha256; git add .; git commit -qm A'],
    ['reftable', 'git refs migrate --ref-format=reftable'],
  ])('that is %s works', async ([kind, script], { skip }) => {
    const scratch = useScratch({ 'in/a': 'a\n', 'out/b': 'b\n' });
    const newGit = process.env.ADVISOR_KIT_NEW_GIT;
    if (kind === 'reftable') {
      skip(!newGit, 'ADVISOR_KIT_NEW_GIT names no git 2.48 or later.');
      shell(scratch, `ln -s ${newGit} ../bin/git`);
    }
    shell(scratch, script);
    const { trees, clone, base, checkouts, work, land } = await useTrees(scratch);
    const first = await work('git log > /dev/null; echo 2 >> in/a');
    const tip = await land(first.candidate);
    await clone.start({ name: 'task-2', base });
    const second = await work('mkdir more; echo c > more/c');
    await land((await checkouts.apply(second.candidate, tip)).candidate);
    expect(await trees.repo.filesChanged(base, branch)).toEqual(['in/a', 'more/c']);
    expect(existsSync(join(clone.root, 'out'))).toBe(!kind.includes('sparse'));
  });
});

test('a file that was committed with CRLF against its attributes is no work', async () => {
  const scratch = useScratch({ 'é a.txt': 'a\r\n', 'b.bat': 'b\r\n', 'c.bat': 'c\n' });
  scratch.write({ '.gitattributes': '*.txt text\n*.bat eol=crlf\n' });
  shell(scratch, 'git add .gitattributes; git commit -qm Attributes');
  const { work } = await useTrees(scratch);
  const { candidate } = await work(String.raw`touch *; printf 'd\r\n' >> c.bat; git add -A`);
  expect(candidate.files).toEqual(['c.bat']);
  expect(scratch.git('show', `${candidate.commit}:c.bat`)).toBe('c\nd');
});

test('a commit that waits in the merge queue outlasts git gc --prune=now', async () => {
  const scratch = useScratch();
  const { work, checkouts } = await useTrees(scratch);
  const { candidate } = await work('touch a');
  const queued = [];
  for (const name of ['b', 'c']) {
    shell(scratch, `touch ${name}; git add ${name}; git commit -qm ${name}`);
    queued.push(await checkouts.apply(candidate, scratch.git('rev-parse', 'HEAD')));
  }
  scratch.git('gc', '--quiet', '--prune=now');
  const files = scratch.git('ls-tree', '--name-only', queued[0].candidate.commit);
  expect(files).toBe('README.md\na\nb');
});
