import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { statesOf, titleIn, useNight } from './fixtures/night.js';

test('a night gives exactly the good commits, and the morning picks up the rest', async () => {
  const titles = ['good', 'broken', 'empty', 'ask', 'rig', 'crash', 'flaky', 'buggy', 'commits'];
  const { scratch, model, run, resume, subjects, prompts } = await useNight(titles);
  scratch.write({ 'src/index.js': 'my own edit\n' });
  const before = scratch.git('status', '--porcelain');

  const { json, stderr, exitCode } = await run('--constraint', 'No new packages');
  expect(exitCode).toBe(3);
  expect(statesOf(json)).toEqual({
    ...{ good: 'done', broken: 'parked', empty: 'unchanged', ask: 'parked', rig: 'parked' },
    ...{ crash: 'parked', flaky: 'done', buggy: 'done', commits: 'done' },
  });
  expect(subjects()).toEqual(['good', 'flaky', 'buggy', 'commits']);
  expect(scratch.git('diff', '--name-only', 'main', 'night').split('\n')).toEqual(
    ['buggy', 'commits', 'flaky', 'good'].map((name) => `src/${name}.js`),
  );
  expect(scratch.git('show', 'night:src/buggy.js', 'night:src/flaky.js')).toBe('mended\nmended');
  expect(scratch.git('show', `${json.tasks[1].ref}:src/broken.js`)).toBe('BROKEN');
  expect(json.tasks[4].reason).toContain('weakens tests');
  expect(json.tasks[5].reason).toContain('Segmentation fault');
  expect(json.tasks[7].notes).toMatchObject([{ severity: 'blocker', fate: 'sent', line: 1 }]);
  expect(scratch.git('status', '--porcelain')).toBe(before);
  expect(stderr).toContain('Your uncommitted work is not included');

  // A first failure costs no call, and a pass costs one.
  const calls = model.requests.map(({ userText }) => titleIn(userText));
  expect(calls.join(' ')).toBe('good broken empty ask rig rig rig flaky buggy buggy commits');
  const fresh = (await prompts()).filter((prompt) => prompt.startsWith('[] []'));
  expect(fresh).toHaveLength(titles.length);
  expect(fresh.every((prompt) => prompt.includes('No new packages'))).toBe(true);
  expect(fresh[2]).toMatch(/good: done, in src\/good.js\n.*broken: not done/);
  const byTask = json.tasks.reduce((sum, { spend }) => sum + spend.tokens, 0);
  expect(json.spend).toMatchObject({ tokens: byTask });
  expect(json.tasks[0].spend).toMatchObject({ calls: 2, dollars: 0.01 });

  const answered = await scratch.advisor(['lead', 'answer', 'Blue', '--task', '4']);
  expect(answered.stdout).toContain(`advisor run --resume ${json.id}`);
  expect(statesOf((await resume()).json)).toMatchObject({ ask: 'done', broken: 'parked' });
  expect(subjects()).toEqual(['good', 'flaky', 'buggy', 'commits', 'ask']);
});

test('a red start is refused before anything is spent, and leaves nothing behind', async () => {
  const { scratch, model, run, prompts } = await useNight(['good'], {
    files: { 'src/old.js': 'BROKEN\n' },
  });
  const { json, exitCode } = await run();
  expect([exitCode, json.error.code]).toEqual([3, 'red_start']);
  expect(json.error.message).toContain('src/old.js:1:BROKEN');
  expect([model.requests, await prompts()]).toEqual([[], []]);
  expect(scratch.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main');
  expect(scratch.git('worktree', 'list').split('\n')).toHaveLength(1);
});

test('the words of a task do not allow a red start', async () => {
  const { scratch, model, prompts } = await useNight(['Fix the build badge']);
  const args = ['run', '--tasks', 'TASKS.md', '--check', 'no-such-program'];
  const { json, exitCode } = await scratch.advisorJson(args);
  expect([exitCode, json.error.code]).toEqual([3, 'red_start']);
  expect([model.requests, await prompts()]).toEqual([[], []]);
});

test('a list with a cycle is refused, and an unknown dependency is named', async () => {
  const { scratch, run } = await useNight(['good']);
  scratch.write({ 'TASKS.md': '- [ ] T001 a (depends on T002)\n- [ ] T002 b (depends on T001)\n' });
  expect(await run()).toMatchObject({ exitCode: 2, json: { error: { code: 'dependency_cycle' } } });
  scratch.write({ 'TASKS.md': '- [ ] good\n  Depends on T099\n' });
  expect((await run()).stderr).toContain('T099');
});

test.each([
  [[], 'bad_usage'],
  [['TASKS.md'], 'bad_usage'],
  [['--tasks', 'TASKS.md', '--retry'], 'bad_usage'],
  [['--tasks', 'TASKS.md', '--branch', 'main'], 'branch_exists'],
  [['--tasks', 'TASKS.md', '--branch', 'Main'], 'branch_exists'],
  [['--tasks', 'TASKS.md', '--branch', 'a..b'], 'bad_branch'],
  [['--resume'], 'no_run'],
])('run %j is refused as %s', async (args, code) => {
  const { scratch } = await useNight(['good']);
  const { json, exitCode } = await scratch.advisorJson(['run', ...args]);
  expect([exitCode, json.error.code]).toEqual([2, code]);
});

test('an agent cannot start a run', async () => {
  const { scratch } = await useNight(['good']);
  const env = { CLAUDECODE: '1' };
  const { json } = await scratch.advisorJson(['run', '--goal', 'good'], { env });
  expect(json.error.code).toBe('user_only');
});

test('work in a nested repository is kept, and needs the user', async () => {
  const more = 'git init -q app; echo code > app/a.js; echo uses > src/app.js';
  const { run, subjects } = await useNight(['nested'], { more });
  const { json, exitCode } = await run();
  expect([exitCode, subjects()]).toEqual([3, []]);
  expect(json.tasks[0].reason).toMatch(/another repository.*app/);
  expect(readFileSync(join(json.tasks[0].keptIn, 'app/a.js'), 'utf8')).toBe('code\n');
});

test('a worker that deletes its .git loses none of its work', async () => {
  const { run, scratch } = await useNight(['unlinks'], {
    more: 'echo mine > src/draft.js; rm -rf .git',
  });
  expect(statesOf((await run()).json)).toEqual({ unlinks: 'done' });
  expect(scratch.git('show', 'night:src/draft.js')).toBe('mine');
});
