import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { waitFor } from '@advisor-kit/testkit';
import { startTerminal } from '@advisor-kit/testkit/terminal';
import { describe, expect, test } from 'vitest';
import { statesOf, useNight, verdict } from './fixtures/night.js';

const more = `case $name in
  uses) echo src/good-1.js > src/uses.js;;
  edits) echo edited > src/good-2.js;;
  waits) echo waits > src/waits.js; touch "$HOME/waiting"; until [ -e "$HOME/go" ]; do sleep 0.1; done;;
esac`;
const importsWork = ['--check', 'ls $(cat src/use*)'];

async function useBranch(titles, options = {}) {
  const night = await useNight(titles, { more, ...options });
  const { scratch } = night;
  const sh = async (script) => (await scratch.run('sh', ['-ec', script])).stdout;
  const command = (...args) => scratch.advisorJson(['run', ...args]);
  const commitOnMain = (path, text) =>
    sh(`echo ${text} > ${path}; git add ${path}; git commit -qm Mine`);
  return { ...night, sh, command, commitOnMain, tip: () => scratch.git('rev-parse', 'night') };
}

describe('run drop', () => {
  test('takes a landed task off the branch, unless a later one needs it', async () => {
    const night = await useBranch(['good-1', 'good-2', 'good-3', 'uses', 'edits']);
    const { scratch, command, subjects, tip } = night;
    await night.run(...importsWork);
    const before = tip();
    const needed = await command('drop', '1');
    expect(needed).toMatchObject({ exitCode: 3, json: { error: { code: 'check_failed' } } });
    expect(needed.json.error.message).toContain('Task 4 (uses) fails without task 1');
    expect((await command('drop', '2')).json.error.message).toContain(
      'conflicts without task 2, in src/good-2.js',
    );
    expect(tip()).toBe(before);

    const { json, exitCode } = await command('drop', '3');
    expect(exitCode).toBe(0);
    expect(subjects()).toEqual(['good-1', 'good-2', 'uses', 'edits']);
    expect(scratch.git('rev-parse', json.rewritten.oldTip)).toBe(before);
    expect(scratch.git('log', '-1', '--format=%s', json.tasks[2].ref)).toBe('good-3');
    expect(json.tasks[4]).toMatchObject({ commit: tip(), checked: true });
    expect(statesOf((await night.resume()).json)['good-3']).toBe('dropped');
    expect(subjects()).toHaveLength(4);
  });

  test('works on the run of a worker that has no adapter package', async () => {
    const { run, command, sh, subjects } = await useBranch(['good-1', 'good-2']);
    await run();
    await sh(`sed -i.old 's/"host":"[^"]*"/"host":"opencode"/' ~/.advisor-kit/state/runs/*.json`);
    expect((await command('drop', '1')).json.error).toBeUndefined();
    expect(subjects()).toEqual(['good-2']);
  });
});

describe('run rebase', () => {
  test('follows a moved main, unless a commit would conflict or fail there', async () => {
    const { scratch, run, command, commitOnMain, subjects, sh, tip, resume } = await useBranch([
      'good-1',
      'good-2',
    ]);
    await run();
    await sh(
      'git checkout -q night; touch own; git add own; git commit -qm Own --author="A <a@example.invalid>"',
    );
    scratch.git('checkout', '-q', 'main');
    expect((await scratch.advisor(['run', 'rebase'])).stdout).toBe(
      'night has all of main already.',
    );
    expect((await command('rebase', '--onto', 'nowhere')).exitCode).toBe(2);
    const before = tip();
    await commitOnMain('src/good-2.js', 'other');
    expect((await command('rebase')).json.error.code).toBe('conflict');
    await commitOnMain('src/good-2.js', 'good-2');
    await commitOnMain('src/index.js', 'BROKEN');
    expect((await command('rebase')).json.error.code).toBe('check_failed');
    expect(tip()).toBe(before);

    await commitOnMain('src/index.js', 'mended');
    const { json } = await command('rebase');
    expect(json).toMatchObject({ head: tip(), replayed: 2 });
    expect(scratch.git('rev-parse', json.oldTip, 'night~2')).toBe(
      `${before}\n${await sh('git rev-parse main')}`,
    );
    expect(scratch.git('log', '-1', '--format=%an', 'night')).toBe('A');
    // Main has the change of task 2, so that is not done again.
    expect(await resume()).toMatchObject({ exitCode: 0 });
    expect(subjects()).toEqual(['good-1', 'Own']);
  });
});

test('a checkout of the branch follows a drop, and none of its edits is lost', async () => {
  const { scratch, run, command, subjects, sh, tip } = await useBranch(['good-1', 'good-2']);
  await run();
  await sh('git switch -q night; echo mine > src/good-1.js; echo mine > src/index.js; git add src');
  const before = tip();
  const { error } = (await command('drop', '1')).json;
  expect(error).toMatchObject({
    code: 'branch_in_use',
    message: expect.stringContaining('src/good-1.js'),
  });
  expect([tip(), await sh('cat src/good-1.js')]).toEqual([before, 'mine']);

  await sh('git checkout HEAD src/good-1.js');
  expect((await command('drop', '1')).exitCode).toBe(0);
  expect(subjects()).toEqual(['good-2']);
  expect(scratch.git('status', '--porcelain', '-uno', '-b')).toBe('## night\nM  src/index.js');
  expect((await command('clean', '--yes')).json.error.remedy).toContain('git switch main');

  // No worker can start here, and the request waits for one.
  expect((await command('retry', '1')).json.error.remedy).toContain('The run has your request');
  await sh('git switch -q main');
  await command('--resume');
  expect(subjects()).toEqual(['good-2', 'good-1']);
});

test("drop and rebase carry the user's merges along", async () => {
  const titles = ['good-1', 'good-2', 'good-3'];
  const { scratch, run, command, commitOnMain, subjects, sh } = await useBranch(titles);
  const files = () => scratch.git('diff', '--name-only', 'main', 'night').split('\n');
  await run();
  await commitOnMain('mine', 'one');
  await sh(`git switch -q -c side night; touch side; git add side; git commit -qm Side
    git switch -q night; git merge -q --no-ff -m 'Merge side' side; git merge -q -m 'Merge main' main
    git switch -q main`);

  expect((await command('drop', '1')).exitCode).toBe(0);
  expect(subjects()).toEqual(['good-2', 'good-3', 'Merge side', 'Merge main']);
  expect(files()).toEqual(['side', 'src/good-2.js', 'src/good-3.js']);
  expect(scratch.git('rev-parse', 'night^2')).toBe(scratch.git('rev-parse', 'main'));

  await commitOnMain('mine', 'two');
  expect((await command('rebase')).json).toMatchObject({ replayed: 3 });
  expect(subjects()).toEqual(['good-2', 'good-3', 'Merge side']);
  expect(files()).toEqual(['side', 'src/good-2.js', 'src/good-3.js']);

  // The tasks' commits are now on the second side of a merge.
  await sh('git branch -f night $(git commit-tree -p main -p night -m Swapped night^{tree})');
  expect((await command('drop', '2')).json.error.code).toBe('merge_commit');
});

test('run clean --yes stops a running run first', async () => {
  const { scratch, run, command } = await useBranch(['good', 'waits']);
  const running = run();
  await waitFor(() => existsSync(join(scratch.home, 'waiting')));
  expect(await command('clean', '--yes')).toMatchObject({ exitCode: 0, json: { cleaned: true } });
  const { json } = await running;
  expect([json.state, existsSync(json.worktree)]).toEqual(['stopped', false]);
  expect(scratch.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main');
  expect((await command('redo', '1', 'Again')).json.error.code).toBe('run_cleaned');
  expect((await scratch.advisorJson(['report'])).json.tasks).toHaveLength(2);
});

test('a running run drops and rebases between its commits, and is not cleaned unasked', async () => {
  const { scratch, run, command, commitOnMain, subjects } = await useBranch([
    'good-1',
    'good-2',
    'waits',
  ]);
  const running = run();
  await waitFor(() => existsSync(join(scratch.home, 'waiting')));
  await commitOnMain('mine', 'mine');
  expect((await command('drop', '1')).exitCode).toBe(0);
  expect((await command('rebase')).json).toMatchObject({ replayed: 1 });
  expect((await command('clean')).json.error.code).toBe('run_active');
  scratch.write({ '../home/go': '' });
  const { json, exitCode } = await running;
  expect(statesOf(json)).toEqual({ 'good-1': 'dropped', 'good-2': 'done', waits: 'done' });
  expect(exitCode).toBe(0);
  expect(subjects()).toEqual(['good-2', 'waits']);
  expect(scratch.git('diff', '--name-only', 'main', 'night')).toBe('src/good-2.js\nsrc/waits.js');
});

const gh = `#!/bin/sh
echo "$*" >> ~/gh-calls
case $2 in
  create) if [ -e ~/body ]; then printf 'a pull request already exists:\\nhttps://example.invalid/pull/1\\n' >&2; exit 1; fi
    cat > ~/body; echo https://example.invalid/pull/1;;
  view) cat ~/body;;
  edit) cat > ~/body;;
esac`;

test('run pr pushes only when asked, and describes the tasks and closes their issues', async () => {
  const reason = 'Fixes #7 for @someone, <img src=x>.';
  const requirements = [{ text: 'It is good', met: true, evidence: 'src' }];
  const night = await useBranch([], {
    advisor: () => verdict('finished', { reason, requirements }),
  });
  const { scratch, command, sh, tip } = night;
  const url = (number) => `https://example.invalid/shop/app/issues/${number}`;
  const issues = ['good-1', 'good-2', 'broken'].map((title, at) => ({
    number: at + 1,
    title,
    body: '',
    url: url(at + 1),
  }));
  scratch.write({ '../issues.json': JSON.stringify(issues) });
  await command(...night.start.slice(1).with(1, '../issues.json'));
  expect((await command('pr')).json.error.code).toBe('no_remote');
  await sh(
    'git init -q --bare ../remote; git remote add origin ../remote; git push -q origin main',
  );
  const pushed = () => sh('git -C ../remote rev-parse -q --verify night');

  const { json: plan } = await command('pr', '--dry-run');
  expect(plan).toMatchObject({
    remote: 'origin',
    base: 'main',
    draft: true,
    issues: [url(1), url(2)],
  });
  expect(plan.body).toContain('Met: It is good (src)');
  expect(plan.body).toContain('**3. broken** is parked');
  expect(plan.body).not.toMatch(/#7|@someone|[^\\]<img/);
  const asAgent = await scratch.advisorJson(['run', 'pr'], { env: { CLAUDECODE: '1' } });
  expect(asAgent.json.error.code).toBe('user_only');
  expect(await pushed()).toBe('');

  scratch.write({ '../bin/gh': gh });
  await sh('chmod +x ../bin/gh');
  expect((await command('pr')).json.url).toBe('https://example.invalid/pull/1');
  expect(await pushed()).toBe(tip());
  expect(await sh('cat ~/gh-calls')).toMatch(
    /^pr create --head night --base main --title .* --draft$/,
  );
  expect(await sh('cat ~/body')).toBe(plan.body);

  await sh('printf "\\n\\nA reviewer wrote this." >> ~/body');
  await command('drop', '1');
  expect((await command('pr')).json.updated).toBe(true);
  expect(await pushed()).toBe(tip());
  const body = readFileSync(join(scratch.home, 'body'), 'utf8');
  expect(body.match(/^Closes .*|^A reviewer.*/gm)).toEqual([
    `Closes ${url(2)}`,
    'A reviewer wrote this.',
  ]);

  await sh(
    'git clone -q -b night ../remote ../theirs; cd ../theirs; git commit -q --allow-empty -m Theirs; git push -q',
  );
  const theirs = await pushed();
  await sh('git fetch -q');
  expect((await command('pr')).json.error.code).toBe('push_failed');
  expect(await pushed()).toBe(theirs);
});

describe('run clean', () => {
  test.each(['merge -q night', 'merge -q --squash night; git commit -qm All'])(
    'asks nothing after git %s',
    async (merge) => {
      const { scratch, run, command, sh, resume } = await useBranch(['good-1', 'good-2']);
      const { json } = await run();
      await sh(`git ${merge}`);
      expect(await command('clean')).toMatchObject({ exitCode: 0, json: { unmerged: [] } });
      expect(scratch.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main');
      expect(existsSync(json.worktree)).toBe(false);
      expect((await scratch.advisor(['report'])).exitCode).toBe(0);
      expect((await resume()).json.error.code).toBe('run_cleaned');
    },
  );

  test("a refused or cleaned run leaves alone a later branch of its branch's name", async () => {
    const { scratch, run, command, sh, resume, tip } = await useBranch(['good-1']);
    const runs = async () => (await scratch.advisorJson(['status'])).json.leads;
    await run('--check', 'false');
    const { json: cleaned } = await run();
    await command('clean', '--yes');
    await sh('git branch night $(git commit-tree -p main -m Mine main^{tree})');
    const mine = tip();
    const [refused] = await runs();

    expect((await resume(refused.id, '--red-start')).json.error.code).toBe('branch_exists');
    expect((await command('clean', '--yes', '--run', refused.id)).json.removed).toEqual([]);
    for (const verb of ['pr', 'rebase'])
      expect((await command(verb, '--run', cleaned.id)).json.error.message).toContain('is gone');
    expect((await runs())[1].tasks).toMatchObject([{ commit: cleaned.tasks[0].commit }]);
    const { json: report } = await scratch.advisorJson(['report', cleaned.id]);
    expect(report.run.merge.state).toBe('gone');
    expect(tip()).toBe(mine);
  });

  test('names work that is not merged, and deletes it only on a yes', async () => {
    const { scratch, run } = await useBranch(['good', 'broken']);
    const { json } = await run();
    const refs = scratch.git('for-each-ref');
    // To look at the branch is not to merge it.
    scratch.git('switch', '--quiet', '--detach', 'night');
    const { stdout, exitCode } = await scratch.advisor(['run', 'clean']);
    expect(exitCode).toBe(3);
    expect(stdout).toMatch(/night \(\w+\): 1 commit, up to "good"/);
    expect(stdout).toContain(json.tasks[1].ref);
    expect(scratch.git('for-each-ref')).toBe(refs);

    const terminal = startTerminal(scratch, [
      'sh',
      '-c',
      'advisor run clean; advisor run clean; sleep 600',
    ]);
    await terminal.waitFor('Delete it?');
    terminal.keys('Enter');
    await terminal.waitFor(/Nothing was removed[\s\S]*Delete it\?/);
    expect(scratch.git('for-each-ref')).toBe(refs);
    terminal.keys('y', 'Enter');
    await terminal.waitFor('is cleaned up');
    expect(scratch.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main');
  });
});

test('a run is found from another worktree, and told truly once its own is gone', async () => {
  const { scratch, start, command, sh, resume } = await useBranch(['good-1', 'good-2']);
  await sh('git worktree add -q ../linked; cp TASKS.md ../linked');
  const { json } = await scratch.advisorJson(start, { cwd: join(scratch.root, 'linked') });
  expect((await command('drop', '1')).json.rewritten.dropped).toEqual([1]);

  await sh('git worktree remove --force ../linked');
  const { run } = (await scratch.advisorJson(['report'])).json;
  expect([run.merge.state, run.next[0].commands]).toEqual(['clean', ['git merge night']]);
  expect((await resume(json.id)).json.error.code).toBe('no_folder');
  expect((await command('rebase', '--run', json.id)).json.error.code).toBe('no_folder');
});

test("a run is rebased although the user's branch lacks the folder that it started in", async () => {
  const { scratch, command, sh } = await useBranch(['good']);
  await sh('git branch older; mkdir -p app/src; touch app/src/a; git add app; git commit -qm App');
  await scratch.advisor(['run', '--tasks', '../TASKS.md'], { cwd: join(scratch.project, 'app') });
  await sh('git commit -q --allow-empty -m Later; git switch -q older');
  expect((await command('rebase')).json.replayed).toBe(1);
});

test("after the user's own rebase, a task can be dropped and the rest checked again", async () => {
  const { run, command, sh, resume, subjects } = await useBranch(['good-1', 'good-2', 'good-3']);
  await run();
  await sh('git rebase -q --onto main night~2 night; git switch -q main');
  expect((await command('drop', '1')).json.tasks[0].state).toBe('dropped');
  expect((await command('rebase')).json.replayed).toBe(2);
  expect((await resume()).json.reason).toContain('2 tasks finished. The checks pass.');
  expect(subjects()).toEqual(['good-2', 'good-3']);
});
