// fixtures/0.2.0 holds what that release left in its home and in git after two real nights. Only the
// scratch folder's path has been replaced, by {ROOT}.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '@advisor-kit/testkit';
import { expect, test } from 'vitest';
import { statesOf, useNight } from './fixtures/night.js';

async function useOldNight(name, titles, more) {
  const night = await useNight(titles, { more });
  const { scratch } = night;
  const text = readFileSync(join(import.meta.dirname, `fixtures/0.2.0/${name}.json`), 'utf8');
  const { history, home } = JSON.parse(text.replaceAll('{ROOT}', scratch.root));
  const worktree = join(scratch.advisorHome, /worktrees\/[\w-]+/.exec(text)[0]);
  rmSync(join(scratch.project, '.git'), { recursive: true });
  scratch.git('init', '--quiet', '--initial-branch=main');
  await scratch.run('git', ['fast-import', '--quiet'], { input: history });
  scratch.git('reset', '--quiet', '--hard');
  scratch.git('worktree', 'add', '--quiet', worktree, 'night');
  writeFiles(scratch.advisorHome, home);
  return { ...night, worktree };
}

test('a run that 0.2.0 left parked is told as it was, takes an answer, and resumes', async () => {
  const titles = ['good1', 'ask', 'broken', 'empty'];
  const { scratch, resume, subjects, prompts } = await useOldNight('parked', titles);
  const refs = scratch.git('for-each-ref');

  const { json: status, stderr } = await scratch.advisorJson(['status']);
  expect(stderr).toBe('');
  expect(status.leads).toMatchObject([
    { id: 'run-89edee', state: 'held', hold: { cause: 'parked' }, spend: { calls: 7 }, turns: 4 },
  ]);
  const { json: report } = await scratch.advisorJson(['report']);
  expect(report.tasks.map(({ state }) => state).join(' ')).toBe('checked parked parked unchanged');
  expect(report.tasks[1].work).toMatchObject({
    reason: 'Which colour?',
    ref: 'refs/advisor/run-89edee/task-2',
    spend: { calls: 2 },
  });
  expect(report.run.upgraded).toBe(true);
  expect(scratch.git('for-each-ref')).toBe(refs);

  await scratch.advisor(['lead', 'answer', 'Blue', '--lead', 'run-89edee', '--task', '2']);
  const { json } = await resume();
  expect(statesOf(json)).toEqual({
    good1: 'done',
    ask: 'done',
    broken: 'parked',
    empty: 'unchanged',
  });
  expect(subjects()).toHaveLength(2);
  expect(await prompts()).toHaveLength(1);
  expect(scratch.git('show', 'night:src/ask.js')).toBe('blue');
  expect(scratch.git('show', `${json.tasks[2].ref}:src/broken.js`)).toBe('BROKEN');
  scratch.git('checkout', 'night');
}, 300_000);

test('a run that was killed in a turn of 0.2.0 resumes with all of that work', async () => {
  const titles = ['good1', 'half', 'good2'];
  const { scratch, resume, subjects, worktree } = await useOldNight('killed', titles, 'true');

  const { json, exitCode } = await resume();
  expect(statesOf(json)).toEqual({ good1: 'done', half: 'done', good2: 'done' });
  expect(exitCode).toBe(0);
  // The worker's own commit had not been checked, so it is part of its task's.
  expect(subjects()).toEqual(titles);
  expect(scratch.git('show', '--format=', '--name-only', 'night~1').split('\n')).toEqual([
    'src/half.js',
    'src/index.js',
    'src/new.js',
  ]);
  expect(readFileSync(join(worktree, 'src/new.js'), 'utf8')).toBe('second\n');
}, 300_000);
