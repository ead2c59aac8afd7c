import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { useNight } from './run/fixtures/night.js';

const reportOf = async (scratch, args = [], options = {}) =>
  (await scratch.advisorJson(['report', ...args], options)).json;
const stepOf = ({ run }, name) => run.next.find(({ step }) => step === name);
const paste = (scratch, lines, cwd = scratch.project) =>
  scratch.run('sh', ['-ec', [lines].flat().join('\n')], { cwd });

test('tells each task of a night, and its commands work when pasted', async () => {
  const more = `if [ "$name" = leaky ]; then
    printf '%s\\n' '</pre><script>alert(1)</script>' 'PASSWORD=hunter2hunter2' > src/leaky.js
    echo private-words > .env
  elif [ "$name" = later ] && [ -e "$HOME/mended" ]; then echo fine > src/later.js
  elif [ "$name" = later ]; then echo BROKEN > src/later.js; fi`;
  const titles = ['buggy', 'later', 'empty', 'ask', 'retire', 'leaky', 'flaky'];
  const config = 'lead: {checkRetries: 1}';
  const { scratch, run } = await useNight(titles, { more, config, files: { '.env': '' } });
  const { id } = (await run()).json;
  scratch.git('commit', '--allow-empty', '-m', 'My own, meanwhile');

  const report = await reportOf(scratch, [id], { cwd: scratch.home });
  const [buggy, later, , , retire, , flaky] = report.tasks.map(({ work }) => work);
  expect(report.tasks.map(({ state }) => state).join(' ')).toBe(
    'checked parked unchanged parked checked checked checked',
  );
  expect(buggy).toMatchObject({
    commit: scratch.git('rev-parse', 'night~3'),
    files: { items: ['src/buggy.js'], total: 1 },
    notes: [{ severity: 'blocker', fate: 'sent' }],
    spend: { calls: 4 },
  });
  expect(later.checks).toEqual({ passed: false, failed: 2 });
  expect(flaky.checks).toEqual({ passed: true, failed: 1 });
  expect(retire.weakened).toMatchObject([{ accepted: 'The task retires it.' }]);
  expect(report.commits.total).toBe(4);
  expect(report.needsYou.map(({ about }) => about)).toEqual(['task 2', 'task 4', 'tests']);

  const page = (await scratch.advisor(['report', '--format', 'html'])).stdout;
  expect(page).toContain('<span class="added">mended');
  expect(page).toContain('<span class="added">BROKEN');
  expect(page).toContain('>&#60;/pre&#62;&#60;script&#62;');
  expect(page).toContain('Left out of the diff: .env (denied path)');
  expect(page).not.toMatch(/<script|hunter2|private-words/);
  expect((await scratch.advisor(['report'])).stdout).toMatch(
    /What next\n[\s\S]*run clean --run \S+$/,
  );

  // From another folder, as the report was asked for there.
  const pasted = async (lines) => {
    const { exitCode, stderr } = await paste(scratch, lines, scratch.home);
    expect(exitCode, stderr).toBe(0);
  };
  scratch.write({ '../home/mended': '' });
  const answer = report.needsYou[1].command.replace('YOUR ANSWER', 'Blue');
  expect((await paste(scratch, answer, scratch.home)).exitCode).toBe(3);
  await pasted(report.needsYou[0].command);
  await pasted(stepOf(report, 'merge').commands);
  const [clean] = stepOf(await reportOf(scratch, [id], { cwd: scratch.home }), 'clean up').commands;
  // The work of the failed tries is not merged.
  await pasted([`${clean} --yes`]);
  expect(scratch.git('show', 'main:src/ask.js', 'main:src/later.js')).toBe('blue\nfine');
  expect(scratch.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main');
  expect(existsSync(`${report.run.worktree}/clone-1`)).toBe(false);
  expect((await reportOf(scratch)).run.next).toMatchObject([{ step: 'merge', commands: [] }]);
}, 300_000);

test('failures with one cause are one entry, and cleaning up ends the run', async () => {
  const config = 'lead: {checkRetries: 0}';
  const { scratch, run } = await useNight(['same1', 'same2', 'same3', 'good'], { config });
  const { id } = (await run()).json;

  const report = await reportOf(scratch);
  expect(report.needsYou).toMatchObject([
    { about: '3 tasks', command: `advisor run --resume ${id} --retry` },
  ]);
  expect(report.run.next.map(({ step }) => step)).toEqual(['resume', 'retry', 'clean up']);
  const [clean] = stepOf(report, 'clean up').commands;
  expect((await paste(scratch, [`${clean} --yes`])).exitCode).toBe(0);
  expect(await reportOf(scratch)).toMatchObject({ lead: { state: 'stopped' }, run: { next: [] } });
}, 300_000);

test('says that commits are unchecked, and that the user has added one', async () => {
  const { scratch } = await useNight(['good']);
  const { json } = await scratch.advisorJson(['run', '--tasks', 'TASKS.md', '--branch', "it's"]);
  const first = await reportOf(scratch);
  expect(first.needsYou).toMatchObject([{ about: 'unchecked' }]);
  expect(stepOf(first, 'merge').text).toContain('No check has passed on 1 of them.');

  const own = scratch.git(
    'commit-tree',
    '-p',
    json.branch,
    '-mNot judged',
    `${json.branch}^{tree}`,
  );
  scratch.git('branch', '--force', json.branch, own);
  const report = await reportOf(scratch);
  expect(stepOf(report, 'merge').text).toContain('1 commit that the run did not make or check');
  expect((await paste(scratch, stepOf(report, 'clean up').commands)).stdout).toContain(
    'not merged',
  );
  await paste(scratch, stepOf(report, 'merge').commands);
  expect(scratch.git('rev-parse', 'main')).toBe(own);
}, 300_000);
