import { writeFiles } from '@advisor-kit/testkit';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { attemptOf, storeRun } from '../run/fixtures/stored.js';
import { logFolder, runLock, taskLists } from '../run/state.js';
import { outcomeOf, renderOutcome } from '../run/summary.js';
import { viewOfRun } from '../run/view.js';
import { record } from '../system/journal.js';
import { createKit } from '../system/kit.js';
import { tryLock } from '../system/lock.js';
import { gatherReport } from './gather.js';
import { readStatus, status } from './status.js';
import { toMarkdown, toTerminal } from './text.js';

const id = 'run-abc123';
const done = { kind: 'done', at: new Date().toISOString() };
const parked = (text) => ({ kind: 'parked', setback: { cause: 'stated', code: 'question', text } });

/** The branch `night` has a commit for each of two tasks. */
function useBranch() {
  const scratch = useScratch({ 'a.txt': 'a\n' });
  const kit = createKit({ env: scratch.env, cwd: scratch.project, warn: expect.fail });
  const base = scratch.git('rev-parse', 'HEAD');
  function commit(file, text, message) {
    scratch.write({ [file]: text });
    scratch.git('add', file);
    scratch.git('commit', '-m', message);
    return scratch.git('rev-parse', 'HEAD');
  }
  scratch.git('checkout', '-b', 'night');
  const landed = ['a.txt', 'b.txt'].map((file, at) => {
    const made = commit(file, 'night\n', `Edit\n\nAdvisor-Task: ${id}/${at + 1}`);
    return { status: { kind: 'done', commit: made, checked: true }, attempts: [attemptOf()] };
  });
  scratch.git('checkout', 'main');
  const store = (tasks = landed, more = {}) =>
    storeRun(kit, tasks, { base, head: landed[1].status.commit, status: done, ...more });
  const text = async () => toTerminal(await gatherReport(kit)).replace(/\s+/g, ' ');
  return { scratch, kit, landed, commit, store, text };
}

test('the headline is the outcome, and the report follows both branches', async () => {
  const { scratch, kit, commit, store, text } = useBranch();
  await store();
  expect(await text()).toMatch(/^Report: Finished: 2 of 2 tasks done .* Sandbox: on/);
  expect(await text()).toContain('night merges into main without a conflict');
  commit('c.txt', 'mine\n', 'Something else');
  expect(await text()).toContain('night merges into main without a conflict');
  commit('a.txt', 'mine\n', 'The same line');
  expect(await text()).toContain('night CONFLICTS with main in a.txt');

  // The user takes the first task's commit out, which rewrites the second.
  scratch.git('rebase', '--onto', 'main', 'night~1', 'night');
  commit('d.txt', 'mine\n', 'A fix of my own');
  scratch.git('checkout', 'main');
  const report = await gatherReport(kit);
  expect(report.tasks.map(({ state }) => state)).toEqual(['open', 'unchecked']);
  expect(report.tasks[1].work.commit).toBe(scratch.git('rev-parse', 'night~1'));
  expect(report.headline).toBe('Needs you: 1 of 2 tasks done, 1 unchecked');
  expect(report.needsYou.at(-1).text).toContain('Changed outside the run: 2');
  expect(report.run.next.map(({ step }) => step)).toEqual(['merge', 'resume', 'clean up']);
  expect(report.run.next[0].text).toContain('also has 1 commit that the run did not make');
  expect((await readStatus(kit)).leads[0].tasks).toMatchObject([{ state: 'open' }, {}]);

  scratch.git('merge', 'night');
  expect(await text()).toContain('night is merged into main');
});

test("says whether a task's own check failed before the work", async () => {
  const { landed, store, text } = useBranch();
  for (const [at, result] of ['failed', 'passed'].entries())
    landed[at].attempts[0].checks = [
      { at: done.at, stage: 'before', commit: '', result, durationMs: 1 },
    ];
  await store();
  expect(await text()).toMatch(/Part 1 .*failed before the work.* Part 2 .*proves nothing/);
});

test('a branch that the user has rewritten is not said to pass', async () => {
  const { scratch, store, text } = useBranch();
  await store();
  scratch.git('rebase', '--force-rebase', '--signoff', 'main', 'night');
  expect(await text()).toContain('2 tasks finished. Not every commit has been checked.');
});

test('a squashed branch counts as merged', async () => {
  const { scratch, store, text } = useBranch();
  await store();
  scratch.git('merge', '--squash', 'night');
  scratch.git('commit', '-m', 'All');
  expect(await text()).toContain('night is merged into main');
});

test('fixes of uncommitted work are taken as a patch, from any folder', async () => {
  const { scratch, kit, landed, store, text } = useBranch();
  await store([{ status: { kind: 'dropped' } }, landed[1]], {
    base: landed[0].status.commit,
    fromUncommitted: true,
  });
  scratch.write({ 'a.txt': 'night\n', 'b.txt': 'other\n', 'sub/c.txt': '' });
  expect(await text()).toContain('night CONFLICTS with your files');
  await scratch.run('rm', ['b.txt']);
  expect(await text()).toContain('night merges into your files');

  const cwd = `${scratch.project}/sub`;
  const [merge] = (await gatherReport({ ...kit, cwd })).run.next;
  expect(merge.text).toBe('Adds the work of 1 task to your files, and commits nothing.');
  await scratch.run('sh', ['-c', merge.commands[0]], { cwd });
  expect((await scratch.run('cat', ['a.txt', 'b.txt'])).stdout).toBe('night\nnight');
  expect(await text()).toContain('night is merged into your files');
});

test("shows an open concern, the worker's words, a buried error, and a missing sandbox", async () => {
  const { kit, landed, store, text } = useBranch();
  const reply = `${'I wrote it. '.repeat(200)}Mind that the migration has not been run.`;
  const notes = [{ severity: 'concern', text: 'It rounds twice.', fate: 'open' }];
  landed[0].attempts = [attemptOf({ reply, notes })];
  const check = {
    at: done.at,
    stage: 'work',
    commit: '',
    result: 'failed',
    durationMs: 1,
    log: 'l',
  };
  const noise = 'ok so far\n'.repeat(5000);
  writeFiles(logFolder(kit, id), { l: `${noise}TypeError: total is no function\n${noise}` });
  const failing = { status: parked('It fails.'), attempts: [attemptOf({ checks: [check] })] };
  await store([...landed, failing], { sandbox: false });
  const blocked = { id: 'g1', command: 'tidy', reason: 'It would lose notes.' };
  await record(kit, { mode: 'guard', event: 'hold', run: id, task: 2, text: '', data: blocked });

  const shown = await text();
  expect(shown).toMatch(/^Report: Needs you: 2 of 3 tasks done, 1 parked .* Sandbox: OFF/);
  expect(shown).toContain('committed with an open concern: It rounds twice.');
  expect(shown).toMatch(/advisor run redo 1 .* ! checked 1\. Part 1/);
  expect(shown).toContain('the migration has not been run');
  expect(shown).toContain('TypeError: total is no function');
  expect(shown).toMatch(/2\. Part 2 .*The guard blocked `tidy`.* 3\. Part 3/);
});

test('status has a line for each worker, for as long as the process lives', async () => {
  const { kit, store } = useBranch();
  const busy = (slot, name, doing) => ({
    status: { kind: 'active' },
    attempts: [attemptOf({ slot, doing, phases: [{ name, at: done.at }] })],
  });
  const tasks = [busy(2, 'worker', 'npm test'), busy(1, 'checks', 'ls')];
  await store(tasks, { status: { kind: 'running' }, branch: 'elsewhere' });
  const lock = await tryLock(kit, runLock(id));
  const shown = async () => status.render(await readStatus(kit));
  expect(await shown()).toMatch(/Slot 1 +Task 2 .*: Checking.*\n +Slot 2 +Task 1 .*: npm test/);
  await lock.release();
  expect(await shown()).toContain('Its process has ended');
  expect(await shown()).not.toContain('Slot');
});

test('the summaries of 1,000 tasks fit a screen, and a saved report has them all', async () => {
  const { kit, landed, store } = useBranch();
  const asking = Array.from({ length: 30 }, (_, n) => ({ status: parked(`Why ${n}?`) }));
  const status = { kind: 'waiting', wait: { cause: 'parked' } };
  const run = await store([...landed, ...asking], { status });
  await taskLists.update(kit, id, (list) => ({
    ...list,
    tasks: Array.from({ length: 1000 }, (_, n) => ({ ...list.tasks[0], id: n + 1 })),
  }));

  const report = await gatherReport(kit);
  const summaries = [toTerminal(report), renderOutcome(outcomeOf(await viewOfRun(kit, run)))];
  for (const summary of summaries) {
    expect(summary.split('\n').length).toBeLessThanOrEqual(40);
    expect(summary).toContain('30 parked');
    expect(summary).toContain('Why 0?');
  }
  expect(toMarkdown(report)).toContain('1000. Part 1');
});
