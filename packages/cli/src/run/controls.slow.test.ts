import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { waitFor, writeFiles } from '@advisor-kit/testkit';
import { expect, test } from 'vitest';
import { statesOf, useNight } from './fixtures/night.js';

/** `slow` works until the test lets it end. */
const more = `case $name in
  slow) until [ -e "$HOME/go" ]; do sleep 0.1; done; echo slow > src/slow.js;;
  later) if [ -e "$HOME/mended" ]; then echo fine; else echo BROKEN; fi > src/later.js;;
  *) echo louder > src/louder.js;;
esac`;
const config = 'lead: {checkRetries: 0}';

test('an ended run takes an answer, a retry, a redo and a drop', async () => {
  const titles = ['ask', 'later', 'broken', 'good'];
  const { scratch, run, prompts, subjects } = await useNight(titles, { more, config });
  const act = (...args) => scratch.advisorJson(['run', ...args]);
  await run();

  expect((await act('answer', '9', 'Blue')).json.error.code).toBe('which_task');
  expect(await act('retry', '4')).toMatchObject({ exitCode: 2 });
  expect(await act('note', '2')).toMatchObject({ exitCode: 2 });
  expect((await act('note', '4', 'Too late')).json.error.remedy).toContain('advisor run redo 4');
  const byAgent = { env: { CLAUDECODE: '1' } };
  expect((await scratch.advisorJson(['run', 'drop', '3'], byAgent)).json.error.code).toBe(
    'user_only',
  );

  expect(statesOf((await act('answer', '1', 'Blue')).json)).toMatchObject({ ask: 'done' });
  scratch.write({ '../home/mended': '' });
  expect(await act('note', '2', 'Mind the gap')).toMatchObject({ json: { running: false } });
  const retried = await act('retry', '2');
  expect(retried).toMatchObject({ exitCode: 3 });
  expect(statesOf(retried.json)).toMatchObject({ later: 'done', broken: 'parked' });
  expect((await prompts()).at(-1)).toContain('Mind the gap');

  const { json: dropped } = await act('drop', '3');
  expect(scratch.git('show', `${dropped.tasks[2].ref}:src/broken.js`)).toBe('BROKEN');
  expect(await act('redo', '4', 'louder')).toMatchObject({ exitCode: 0, json: { state: 'done' } });
  expect(subjects()).toHaveLength(4);
  expect(scratch.git('show', 'night:src/louder.js')).toBe('louder');
}, 300_000);

test('a detached run is seen, followed and steered from other terminals', async () => {
  const { scratch, run, prompts } = await useNight(['ask', 'slow', 'good'], { more, config });
  writeFiles(scratch.bin, { caffeinate: '#!/bin/sh\necho "$@" > "$HOME/awake"\n' });
  chmodSync(join(scratch.bin, 'caffeinate'), 0o755);
  const status = async () => (await scratch.advisorJson(['status'])).json.leads.at(-1);

  const refused = await run('--detach', '--check', 'false');
  expect(refused).toMatchObject({ exitCode: 3, json: { error: { code: 'red_start' } } });
  const { json, exitCode, stderr } = await run('--detach');
  expect([exitCode, json.running]).toEqual([0, true]);
  expect(stderr).toContain('Branch   night');
  const log = scratch.advisor(['log', '--follow', '--run', json.id]);
  await waitFor(async () => (await prompts()).length === 2);
  expect((await status()).workers).toMatchObject([{ slot: 1, task: 2, phase: 'worker' }]);

  for (const args of [
    ['answer', '1', 'Blue'],
    ['note', 'Keep it short'],
    ['drop', '3'],
  ])
    expect(await scratch.advisor(['run', ...args])).toMatchObject({ exitCode: 0 });
  scratch.write({ '../home/go': '' });
  expect((await log).stdout).toMatch(/Task 2 is commit[\s\S]*lead done/);
  const ended = await status();
  expect(ended.tasks.map(({ state }) => state)).toEqual(['finished', 'finished', 'dropped']);
  expect((await prompts()).at(-1)).toContain('Keep it short');
  const awake = join(scratch.home, 'awake');
  expect(existsSync(awake) && readFileSync(awake, 'utf8')).toMatch(/^-i -w \d+/);
}, 300_000);

test('an answer goes on from the work, on the stronger model too, and a retry does not', async () => {
  const more = `echo "$MODEL" >> src/log.js
if [ "$MODEL" = weak ]; then echo BROKEN > src/bad.js; else echo 'Which colour?'; exit; fi`;
  const { scratch, run } = await useNight(['mixed'], { more, config: 'lead.checkRetries: 0' });
  await run('--worker-model', 'weak,strong');
  async function workAfter(...args) {
    const { json } = await scratch.advisorJson(['run', ...args]);
    return scratch.git('show', `${json.tasks[0].ref}:src/log.js`);
  }
  expect(await workAfter('answer', '1', 'Blue')).toBe('strong\nstrong');
  await scratch.advisor(['run', '--resume', '--worker-model', 'strong']);
  expect(await workAfter('retry', '1')).toBe('strong');
});
