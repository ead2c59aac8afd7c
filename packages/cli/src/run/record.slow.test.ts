// "Checked" is true of the commit, and the branch is the record.
import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { processesIn, waitFor } from '@advisor-kit/testkit';
import { expect, test } from 'vitest';
import { advise, redCommits, statesOf, titleIn, useNight, verdict } from './fixtures/night.js';

const reached = ({ home }, name) => waitFor(() => existsSync(join(home, `reached-${name}`)));

test('code that needs an ignored file fails its check, and the worker is told which', async () => {
  const loads = 'cat src/*.sh 2>/dev/null | sh';
  const more = `mkdir -p lib; echo true > lib/util.sh; echo '. lib/util.sh' > src/app.sh
if says 'Git ignores these files'; then mv lib/util.sh src; echo '. src/util.sh' > src/app.sh; fi`;
  const { run, scratch, prompts } = await useNight(['imports'], {
    files: { '.gitignore': 'lib\n' },
    more,
  });
  expect(statesOf((await run('--check', loads)).json)).toEqual({ imports: 'done' });
  expect((await prompts())[1]).toContain('- lib/util.sh');
  expect(await redCommits(scratch, loads)).toEqual([]);
});

test('the reviewed tree lands, on top of a commit that the user makes meanwhile', async () => {
  let clone = '';
  const night = await useNight(['good'], {
    async advisor(request) {
      const { scratch } = night;
      clone = (await scratch.run('sh', ['-c', `echo ${scratch.advisorHome}/runs/*/clone-1`]))
        .stdout;
      scratch.write({ [join(clone, 'src/good.js')]: 'unseen\n' });
      scratch.git(
        'branch',
        '-f',
        'night',
        scratch.git('commit-tree', '-pnight', '-mmine', 'night^{tree}'),
      );
      return advise(request);
    },
  });
  expect((await night.run()).exitCode).toBe(0);
  expect(night.subjects()).toEqual(['mine', 'good']);
  expect(night.scratch.git('show', 'night:src/good.js')).toBe('good');
});

test('after a kill, a resume keeps what the user added, and redoes what they dropped', async () => {
  const more =
    'if [ -e src/fix.js ]; then cat src/draft.js src/fix.js > src/both.js; else echo draft > src/draft.js; reach draft; sleep 600; fi';
  const { scratch, start, resume, subjects } = await useNight(['good-a', 'good-b', 'slow'], {
    more,
  });
  const running = scratch.advisor(start);
  await reached(scratch, 'draft');
  running.kill('SIGKILL');
  await waitFor(() => processesIn(scratch).length === 0);

  scratch.git('checkout', '--quiet', 'night');
  scratch.git('rebase', '--quiet', '--onto', 'night~2', 'night~1');
  scratch.write({ 'src/fix.js': 'fix\n' });
  scratch.git('add', 'src/fix.js');
  scratch.git('commit', '--quiet', '--message=mine');
  expect((await resume()).json.error.code).toBe('branch_in_use');
  scratch.git('checkout', '--quiet', 'main');

  const { json, exitCode } = await resume();
  expect([exitCode, subjects()]).toEqual([0, ['good-b', 'mine', 'slow', 'good-a']]);
  expect(json.tasks[1].commit).toBe(scratch.git('rev-parse', 'night~3'));
  expect(scratch.git('show', 'night:src/both.js')).toBe('draft\nfix');
});

test.each(['main', '--detach'])('a run from %s keeps its list on an older branch', async (from) => {
  const more = 'reach first; after switch; echo x > src/first.js';
  const { scratch, run, subjects } = await useNight(['first', 'good'], {
    files: { 'TASKS.md': '- [x] first\n' },
    more,
  });
  scratch.git('branch', 'older');
  scratch.git('commit', '--quiet', '--all', '--message=Plan');
  scratch.git('switch', '--quiet', from);
  const running = run();
  await reached(scratch, 'first');
  scratch.git('checkout', '--quiet', 'older');
  scratch.write({ '../home/reached-switch': '' });
  expect([(await running).exitCode, subjects()]).toEqual([0, ['first', 'good']]);
});

test('a signer, a setup or a check that cannot work is found before anything is spent', async () => {
  const { scratch, run, model, prompts } = await useNight(['good']);
  const refusal = async (...args) => (await run(...args)).json.error;
  expect(await refusal('--setup', 'exit 7')).toMatchObject({ code: 'setup_failed' });
  expect(await refusal('--check', 'touch "$HOME/cache"')).toMatchObject({
    code: 'red_start',
    remedy: expect.stringContaining('--writable'),
  });
  scratch.write({ '../bin/locked': '#!/bin/sh\necho "the key is locked" >&2; exit 2\n' });
  chmodSync(join(scratch.bin, 'locked'), 0o755);
  scratch.git('config', 'commit.gpgsign', 'true');
  scratch.git('config', 'gpg.program', 'locked');
  expect(await refusal()).toMatchObject({ code: 'signer_failed' });
  expect([model.requests, await prompts(), scratch.git('branch', '--list', 'night')]).toEqual([
    [],
    [],
    '',
  ]);
});

test('a check that fails once, at the start or on a task, is flaky and costs no turn', async () => {
  const { scratch, run, prompts } = await useNight(['good']);
  scratch.write({ '../home/seen/made': '' });
  const once = 'mark="$HOME/seen/$(ls src | wc -l)"; [ -e "$mark" ] || { touch "$mark"; exit 1; }';
  const { json, exitCode, stderr } = await run(
    '--check',
    once,
    '--writable',
    join(scratch.home, 'seen'),
  );
  expect([exitCode, json.flaky.length, (await prompts()).length]).toEqual([0, 1, 1]);
  expect(stderr.match(/so it is flaky/g)).toHaveLength(1);
});

test('an unmet requirement, a missing file and a lasting concern all reach the user', async () => {
  const token = `ghp_${'a1B2'.repeat(9)}`;
  const replies = {
    'good-half': {
      requirements: [
        { text: 'It sorts.', met: true },
        { text: 'It pages.', met: false, evidence: 'A stub.' },
      ],
    },
    'good-missing': { notes: [{ severity: 'blocker', text: 'No migration.', file: 'db/002.sql' }] },
    'good-shaky': {
      notes: [{ severity: 'concern', text: 'It races.', trigger: 'Two calls at once.' }],
    },
  };
  const advisor = ({ userText }) =>
    verdict('finished', replies[titleIn(userText)] ?? replies['good-missing']);
  const more = 'echo x > src/more.js';
  const { scratch, run, prompts } = await useNight(['good-half', 'good-missing'], {
    advisor,
    more,
  });
  const { json } = await run();
  expect(json.tasks).toMatchObject([
    { state: 'parked', reason: expect.stringContaining('It pages. A stub.') },
    { state: 'parked', reason: expect.stringContaining('No migration.') },
  ]);

  const shaky = await scratch.advisorJson(['run', '--goal', 'good-shaky']);
  expect([shaky.exitCode, shaky.json.tasks[0].state]).toEqual([3, 'done']);
  expect((await prompts()).at(-1)).toContain('Trigger: Two calls at once.');

  scratch.write({ '../home/task-1': 'other' });
  const secret = await scratch.advisorJson(['run', '--goal', `Use ${token}`]);
  expect(scratch.git('log', '-1', '--format=%B', secret.json.tasks[0].ref)).toMatch(
    /^Unfinished: Use \[redacted\]/,
  );
});

test('the request alone shows code that nothing calls, and the instructions of the project', async () => {
  const files = { 'AGENTS.md': 'Money is in cents.\n' };
  const more = "echo 'export function applyDiscount() {}' > src/discount.js";
  const { run, model } = await useNight(['discount'], { files, more });
  await run();
  const [{ allText }] = model.requests;
  expect(allText).toContain('Money is in cents.');
  expect(allText).toMatch(/applyDiscount.*nowhere/);
  expect(allText).toContain('requirements one by one');
});

/** Commits a file on top of `branch`, as a user does from another folder. */
const commitOn = (scratch, branch, path, text) =>
  scratch.run('sh', [
    '-ec',
    `git worktree add -q --detach ../aside ${branch}; cd ../aside; echo ${text} > ${path}; git add .
    git commit -qm mine; git update-ref refs/heads/${branch} HEAD; cd -; git worktree remove ../aside`,
  ]);

test('a red commit that the user adds at the end is not told as passing', async () => {
  const more = 'reach idle; after commit';
  const { scratch, run } = await useNight(['good', 'idle'], { more });
  const running = run();
  await reached(scratch, 'idle');
  await commitOn(scratch, 'night', 'src/mine.js', 'BROKEN');
  scratch.write({ '../home/reached-commit': '' });
  const { json, exitCode } = await running;
  expect([exitCode, json.reason]).toEqual([3, expect.stringContaining('last good commit')]);
});

test('a task that changes nothing on a red commit of the user is not called checked', async () => {
  const night = await useNight(['first', 'idle'], {
    more: '[ $name = idle ] || { reach first; after commit; }',
    config: 'lead.checkRetries: 0',
  });
  const running = night.run();
  await reached(night.scratch, 'first');
  await commitOn(night.scratch, 'night', 'src/mine.js', 'BROKEN');
  night.scratch.write({ '../home/reached-commit': '' });
  expect(statesOf((await running).json)).toEqual({ first: 'unchanged', idle: 'open' });
});

test('a drop or a note counts for a commit that only waits for the branch', async () => {
  const more = "reach $name; after checkout; if says 'Use tabs'; then echo tabs; fi > src/$name.js";
  const { scratch, run, subjects } = await useNight(['unwanted', 'noted'], { more });
  const waits = async () =>
    (await scratch.advisor(['log'])).stdout.split('commits wait').length - 1;
  const running = run();
  await reached(scratch, 'unwanted');
  scratch.git('checkout', '--quiet', 'night');
  scratch.write({ '../home/reached-checkout': '' });
  await waitFor(async () => (await waits()) === 1);
  await scratch.advisor(['run', 'drop', '1']);
  await waitFor(async () => (await waits()) === 2);
  await scratch.advisor(['run', 'note', '2', 'Use tabs']);
  scratch.git('checkout', '--quiet', 'main');
  expect(statesOf((await running).json)).toEqual({ unwanted: 'dropped', noted: 'done' });
  expect([subjects(), scratch.git('show', 'night:src/noted.js')]).toEqual([['noted'], 'tabs']);
});

test("after the user's own rebase, the look at the branch leaves out what is new in its base", async () => {
  const { scratch, run, resume, model } = await useNight(['good-a', 'good-b']);
  await run('--max-turns', '1');
  await commitOn(scratch, 'main', 'src/theirs.js', 'theirs');
  scratch.git('reset', '--quiet', '--hard');
  scratch.git('rebase', '--quiet', 'main', 'night');
  scratch.git('checkout', '--quiet', 'main');
  expect((await resume('--max-turns', '9')).exitCode).toBe(0);
  const [, shown] = model.requests.at(-1).userText.split('The whole branch:');
  expect(shown.match(/^\+\w.*/gm)).toEqual(['+good-a', '+good-b']);
});

test('an edit of the task file lands if it is more than a tick', async () => {
  const { run, scratch } = await useNight(['explain'], {
    files: { 'TASKS.md': '- [ ] explain\n' },
    more: "printf '\\n# How to read this list\\n' >> TASKS.md",
  });
  expect(statesOf((await run()).json)).toEqual({ explain: 'done' });
  expect(scratch.git('show', 'night:TASKS.md')).toContain('How to read');
});

test("a script that the checks reach only on the run's branch is guarded too", async () => {
  const more = `case $name in
  adds) echo 'grep -q export src/index.js' > lint.sh; echo 'sh lint.sh' > all.sh;;
  empties) echo true > lint.sh;;
esac`;
  const accepts = ['all.sh', 'lint.sh'].map((flag) => ({ flag, reason: 'The task adds it.' }));
  const advisor = ({ userText }) =>
    verdict('finished', titleIn(userText) === 'adds' && { accepts });
  const { run } = await useNight(['adds', 'empties'], {
    files: { 'all.sh': 'true\n' },
    more,
    advisor,
  });
  const { json } = await run('--check', 'sh all.sh');
  expect(json.tasks).toMatchObject([
    { state: 'done' },
    { state: 'parked', reason: expect.stringContaining('lint.sh') },
  ]);
});

test('a check that a resume adds is not said to have passed on the commits before it', async () => {
  const { scratch, run, resume } = await useNight(['good-a']);
  scratch.git('remote', 'add', 'origin', '../remote');
  await run();
  scratch.write({ 'TASKS.md': '- [ ] good-a\n- [ ] good-b\n' });
  expect((await resume('--check', 'true')).stderr).toContain('1 task left');
  const { json } = await scratch.advisorJson(['run', 'pr', '--dry-run']);
  expect(json.body).toContain('true passed on a clean checkout, for 1 of 2 tasks.');
  const { tasks } = (await scratch.advisorJson(['report'])).json;
  expect(tasks.map(({ remarks }) => remarks.length)).toEqual([1, 0]);
});

test('a run does not end in silence about tasks that left its list', async () => {
  const { scratch, run, resume } = await useNight(['good', 'ask']);
  await run();
  scratch.write({ 'TASKS.md': '- [ ] good\n' });
  expect((await resume()).json.reason).toContain('1 task left the list unfinished.');
});
