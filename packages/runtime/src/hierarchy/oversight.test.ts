import { existsSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { waitFor } from '@advisor-kit/testkit';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { needsOfPlan } from '../report/needs.js';
import { writePrivateFile } from '../system/files.js';
import { createKit } from '../system/kit.js';
import { freeMaster, recordRun, refuseEdit } from './hooks.js';
import { planKey, plans, requirePlan } from './ledger.js';
import { operations } from './operations.js';
import { answerTask, reportTask, startPlan } from './plan.js';
import { renderProgress, renderStatus, viewOf } from './view.js';

const task = (id, files, more = {}) => ({ id, title: id, files, ...more });

async function setUp(tasks, { config = {}, folder = '', family = 'claude', files } = {}) {
  const scratch = useScratch({ 'README.md': 'hello', 'app/keep': '', ...files });
  await writePrivateFile(join(scratch.advisorHome, 'config.yaml'), JSON.stringify(config));
  const base = createKit({ env: scratch.env, cwd: join(scratch.project, folder) });
  const kit = { ...base, worker: { host: 'claude-code', family, session: 's', model: 'small' } };
  const start = (them, more = {}) =>
    startPlan(kit, { plan: 'p', text: JSON.stringify(them), ...more });
  const first = await start(tasks);
  const report = (id, status = 'DONE', more = {}) =>
    reportTask(kit, { plan: 'p', task: id, status, ...more });
  const transcript = join(scratch.advisorHome, 'agent.jsonl');
  await writePrivateFile(transcript, `"Subtask: ${first.dispatch[0].subtask}"`);
  const edit = (file_path, who = {}, by = kit) =>
    refuseEdit(by, { tool_name: 'Write', tool_input: { file_path }, ...who }, transcript);
  return { scratch, kit, first, start, report, edit, transcript };
}
const executor = { agent_id: 'e', agent_type: 'advisor-kit:hierarchy-executor' };
const sent = ({ dispatch }) => dispatch.map((it) => it.task);

test('new details for a task that has started are not dropped in silence', async () => {
  const tasks = (details) => [task('a', ['a'], { details }), task('b', ['a'], { details })];
  const { start } = await setUp(tasks('As CSV.'));
  expect((await start(tasks('As CSV.'))).notices).toHaveLength(1);
  expect((await start(tasks('As JSON.'))).notices[1]).toMatch(/no new details.*left out: a\.$/);
});

test('checks run when a wave ends, and a plan that fails them is not done', async () => {
  const checks = ['echo ran >> runs.txt; echo no ok file; test -f ok'];
  const tasks = [task('a', ['a']), task('b', ['b']), task('c', ['c'], { needs: ['a'] })];
  const { scratch, kit, report, start } = await setUp(tasks, { config: { checks } });
  expect((await report('a')).checks).toBeUndefined();
  const between = await report('b');
  expect(sent(between)).toEqual(['c']);
  expect(renderProgress(between)).toMatch(/exit code 1 at the end of the last wave.\n +no ok file/);

  const last = await report('c');
  expect(last.state).toBe('needs_user');
  expect(renderProgress(last)).toMatch(
    /3 of 3 tasks done, but the checks fail.*Concerns\n {2}The checks: .*not finished/s,
  );
  expect(needsOfPlan(kit, await requirePlan(kit))).toMatchObject([{ about: 'plan checks' }]);
  // The file that the checks wrote is blamed on nobody.
  expect(last.tasks.flatMap((it) => it.concerns)).toEqual([]);

  scratch.write({ ok: '' });
  expect(await start(tasks)).toMatchObject({ state: 'done', checks: { result: 'passed' } });
});

test("an earlier wave's slow pass does not replace a later wave's failure", async () => {
  const checks = ['test ! -f b && touch began && until test -f go; do sleep 0.1; done'];
  const tasks = [task('a', ['a']), task('b', ['b'], { needs: ['a'] })];
  const { scratch, kit, report } = await setUp(tasks, { config: { checks } });
  const slow = report('a');
  await waitFor(() => existsSync(join(scratch.project, 'began')));
  scratch.write({ b: 'broken' });
  expect((await report('b')).checks.result).toBe('failed');
  scratch.write({ go: '' });
  await slow;
  expect(viewOf(await requirePlan(kit)).checks.failure).toContain('exit');
});

test('checks that were cut short are no pass', async () => {
  const { kit, report } = await setUp([task('a', ['a'])], { config: { checks: ['true'] } });
  await report('a');
  const view = viewOf({ ...(await requirePlan(kit)), checks: { result: 'due' } });
  expect([view.state, renderStatus(view)]).toEqual([
    'needs_user',
    expect.stringContaining('1 of 1 task done, not checked'),
  ]);
});

test("a change outside the running tasks' files is a concern, however it was made", async () => {
  const tasks = [task('a', ['src/']), task('b', ['b.ts']), task('c', ['c.ts'], { needs: ['b'] })];
  const { scratch, report } = await setUp(tasks);
  scratch.write({ 'src/new.ts': '1', 'b.ts': '1' });
  rmSync(join(scratch.project, 'README.md'));
  expect(renderProgress(await report('a'))).toContain(
    'a: Changed outside its files while it ran beside b: README.md\n',
  );
  await report('b');
  scratch.write({ 'c.ts': '1', 'b.ts': '2' });
  scratch.git('add', '-A');
  scratch.git('commit', '-m', 'All');
  expect((await report('c')).tasks.map((it) => it.concerns.length)).toEqual([1, 0, 1]);
});

test('what the user changes while a plan waits for them is no concern', async () => {
  const { scratch, kit, report } = await setUp([task('a', ['a'])]);
  await report('a', 'BLOCKED');
  await report('a', 'BLOCKED');
  scratch.write({ 'mine.txt': '1' });
  await answerTask(kit, { plan: 'p', task: 'a', answer: 'Try now' });
  expect((await report('a')).tasks[0].concerns).toEqual([]);
});

test('an executor is kept to its files, which a repeated start can add to', async () => {
  const tasks = [task('a', ['lib/', 'A.ts (new)']), task('b', ['b.ts'])];
  const { scratch, edit, start } = await setUp(tasks, { folder: 'app' });
  const outside = join(scratch.advisorHome, 'notes.md');
  for (const path of ['lib/x/y.ts', 'a.ts', '../lib/z.ts', outside]) {
    expect(await edit(path, executor), path).toBeUndefined();
  }
  for (const path of ['b.ts', 'library.ts', 'lib/../c.ts', join(scratch.project, 'README.md')]) {
    expect(await edit(path, executor), path).toContain('end with NEEDS_CONTEXT');
  }
  const withFile = (file) => start([task('a', [...tasks[0].files, file])]);
  await expect(withFile('b.ts')).rejects.toThrow('"b" is working on');
  await withFile('c.ts');
  expect(await edit('c.ts', executor)).toBeUndefined();
});

test('only the master is kept from editing, and never after the plan was left', async () => {
  const { scratch, kit, edit, start, report } = await setUp([task('a', ['a'])]);
  const again = () => start([task('a', ['a'])]);
  expect(await edit('a')).toContain('executors make every change');
  expect(await edit(join(scratch.advisorHome, 'plan.json'))).toBeUndefined();
  expect(
    await edit('a', {}, { ...kit, worker: { ...kit.worker, session: 'other' } }),
  ).toBeUndefined();

  await freeMaster(kit);
  expect(await edit('a')).toBeUndefined();
  await again();
  expect(
    await edit('a', {}, { ...kit, now: () => new Date(Date.now() + 121 * 60_000) }),
  ).toBeUndefined();
  await again();
  expect(await edit('a')).toBeDefined();
  await report('a');
  expect(await edit('a')).toBeUndefined();
});

test('Codex gets two executors at once, which leaves a slot for the advisor', async () => {
  const tasks = ['a', 'b', 'c', 'd', 'e'].map((id) => task(id, [id]));
  const { first, report, start } = await setUp(tasks, { family: 'gpt' });
  expect(sent(first)).toEqual(['a', 'b']);
  expect(sent(await report('b'))).toEqual(['c']);
  expect(sent(await start(tasks, { atOnce: 4 }))).toEqual(['a', 'c', 'd', 'e']);
});

test('a run counts once, and one that is not measured or not priced is never free', async () => {
  const config = { prices: { small: { input: 1, output: 10 } } };
  const { kit, transcript } = await setUp(
    ['a', 'b', 'c'].map((id) => task(id, [id])),
    { config },
  );
  const usage = { inputTokens: 1e6, cachedInputTokens: 0, outputTokens: 1e5, costUsd: null };
  const ended = { ...executor, agent_transcript_path: transcript };
  await recordRun(kit, ended, usage);
  await recordRun(kit, ended, usage);
  await recordRun({ ...kit, worker: { model: 'tall' } }, { ...ended, agent_id: 'f' }, usage);
  expect(renderStatus(viewOf(await requirePlan(kit)))).toContain(
    [
      '  1 executor run on small: 1,100,000 tokens, $2.00',
      '  1 executor run on tall: 1,100,000 tokens, cost unknown',
      '  1 run not measured: cost unknown',
    ].join('\n'),
  );
});

test('starting a plan deletes those that nothing has touched for 90 days', async () => {
  const { scratch, kit, start } = await setUp([task('a', ['a'])]);
  const path = plans.path(kit, planKey(scratch.project, 'p'));
  const remainsAfter = async (days) => {
    const then = new Date(Date.now() - days * 86_400_000);
    utimesSync(path, then, then);
    await start([task('b', ['b'])], { plan: `q${days}` });
    return existsSync(path);
  };
  expect([await remainsAfter(89), await remainsAfter(91)]).toEqual([true, false]);
});

const sound = "test('adds', () => { expect(sum(1, 2)).toBe(3); });";
const skipped = sound.replace('test(', 'test.skip(');

test('a task that skips a test goes back twice, and then to the user', async () => {
  const tasks = [task('a', ['a.test.js']), task('b', ['b']), task('c', ['c'], { needs: ['a'] })];
  const { scratch, kit, report } = await setUp(tasks, { files: { 'a.test.js': sound } });
  scratch.write({ 'a.test.js': skipped });
  // The executor beside it is not blamed.
  expect((await report('b')).tasks[1]).toMatchObject({ state: 'done', concerns: [] });
  expect((await report('a')).dispatch).toMatchObject([
    { task: 'a', attempt: 2, briefing: [expect.stringContaining('a.test.js has 1 new skip')] },
  ]);
  await report('a');
  expect(await report('a')).toMatchObject({ state: 'needs_user', escalated: ['a'] });

  await answerTask(kit, { plan: 'p', task: 'a', answer: 'Leave it skipped', done: true });
  const last = await report('c');
  expect(last.state).toBe('done');
  expect(last.tasks.map((it) => it.concerns)).toEqual([['a.test.js has 1 new skip'], [], []]);
});

test('a restored test leaves no concern, and an accepted one shows the reason', async () => {
  const files = { 'a.test.js': sound, 'check.sh': 'true' };
  const tasks = [task('a', []), task('b', [], { needs: ['a'] }), task('c', [], { needs: ['b'] })];
  const { scratch, report } = await setUp(tasks, { files, config: { checks: ['sh check.sh'] } });
  scratch.write({ 'a.test.js': skipped });
  expect(sent(await report('a'))).toEqual(['a']);
  scratch.write({ 'a.test.js': sound });
  expect(sent(await report('a'))).toEqual(['b']);

  scratch.write({ 'a.test.js': skipped });
  expect(sent(await report('b', 'DONE', { accept: ['other.test.js: obsolete'] }))).toEqual(['b']);
  expect(sent(await report('b', 'DONE', { accept: ['a.test.js: sum is gone'] }))).toEqual(['c']);
  expect((await report('c')).tasks.map((it) => it.concerns)).toEqual([
    [],
    ['a.test.js has 1 new skip, which the master accepted: a.test.js: sum is gone'],
    [],
  ]);
});

test('exactly the tools that can run the checks are not marked read-only', async () => {
  const config = { checks: ['echo >> "$HOME/runs"; false'] };
  const tasks = [task('a', ['a']), task('b', ['b'], { needs: ['a'] })];
  const { scratch, kit, report } = await setUp(tasks, { config });
  const expectTrueMark = async (name, input) => {
    const runs = join(scratch.home, 'runs');
    rmSync(runs, { force: true });
    const { tool, run } = operations.find((it) => it.tool?.name === name);
    await run({ plan: 'p', ...input }, kit);
    expect(tool.readOnly, name).toBe(!existsSync(runs));
  };
  await expectTrueMark('plan_report', { task: 'a', status: 'DONE' });
  await report('b', 'BLOCKED');
  await report('b', 'BLOCKED');
  await expectTrueMark('plan_answer', { task: 'b', answer: 'Not needed', done: true });
  await expectTrueMark('plan_start', { text: JSON.stringify(tasks) });
  await expectTrueMark('plan_status', {});
  expect(operations.filter(({ tool }) => tool)).toHaveLength(4);
});

test.each(['0.1.0', '0.2.0'])('a plan that %s stored opens whole', async (release) => {
  const { kit } = await setUp([task('a', ['a'])]);
  const fixture = `../../../../tooling/promises/fixtures/${release}/state/plans/b403e6dfa98d.0e47636187c099ac.json`;
  const stored = JSON.parse(readFileSync(new URL(fixture, import.meta.url), 'utf8'));
  const [closed] = stored.data.tasks;
  stored.data.tasks.push(
    { ...closed, id: 'b', state: 'escalated', note: 'Still lacks context: which port?' },
    { ...closed, id: 'c', note: 'Wrote it.' },
    { ...closed, id: 'd', state: 'running', note: '' },
  );
  await writePrivateFile(plans.path(kit, 'old'), JSON.stringify(stored));
  const plan = await plans.read(kit, 'old');
  expect(plan.base).toBe(stored.data.base.commit);
  const view = viewOf(plan);
  expect(view.checks).toEqual(stored.data.checks);
  expect(view.tasks).toMatchObject(
    stored.data.tasks.map(({ id, state, note, attempt }) => ({ id, state, note, attempt })),
  );
});
