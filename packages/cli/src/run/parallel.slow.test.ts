import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { processesIn, waitFor } from '@advisor-kit/testkit';
import { expect, test } from 'vitest';
import { redCommits, statesOf, titleIn, useNight } from './fixtures/night.js';

test('a free slot takes the next ready task, and tasks that name one file stay apart', async () => {
  // `slow` cannot end before `last` has started, which a pool that works in batches never reaches.
  const more = `echo "$ADVISOR_SLOT $ADVISOR_PORT_FIRST $ADVISOR_PORT_LAST" > "src/$name.txt"
case $name in
  slow) after last; echo one > src/shared.js;;
  twin) cat src/shared.js > src/seen.js;;
  last) reach last;;
esac`;
  const shared = '\n  Files: src/shared.js';
  const { run, scratch } = await useNight([`slow${shared}`, `twin${shared}`, 'quick', 'last'], {
    more,
  });
  const { json, exitCode } = await run('--jobs', '2');

  expect([exitCode, Object.values(statesOf(json))]).toEqual([0, Array(4).fill('done')]);
  expect(scratch.git('show', 'night:src/seen.js')).toBe('one');
  const [one, two] = ['slow', 'quick'].map((it) =>
    scratch.git('show', `night:src/${it}.txt`).split(' ').map(Number),
  );
  expect([one[0], two[0]]).toEqual([1, 2]);
  expect(two[1]).toBeGreaterThan(one[2]);
  expect(scratch.git('for-each-ref', 'refs/advisor')).toBe('');
});

test('a conflict, and two changes that fail together, go back to the later worker', async () => {
  const together = '! { test -e src/left.js && grep -q old src/later.js; }';
  const more = `landed() { until git -C "$HOME/../project" cat-file -e night:src/left.js 2>/dev/null; do sleep 0.05; done; }
case $name in
  left) after later; after other; echo left > src/left.js; echo left > src/index.js;;
  later) if says 'a check fails'; then test -e src/left.js && echo new > src/later.js; else reach later; landed; echo old > src/later.js; fi;;
  other) if says conflicts; then grep -q '^<<<<<<<' src/index.js && echo both > src/index.js; else reach other; landed; echo other > src/index.js; fi;;
esac`;
  const { run, scratch, model } = await useNight(['left', 'later', 'other'], { more });
  const { json, stderr } = await run('--jobs', '3', '--check', together);

  expect(statesOf(json), stderr).toEqual({ left: 'done', later: 'done', other: 'done' });
  expect(scratch.git('show', 'night:src/index.js', 'night:src/later.js')).toBe('both\nnew');
  expect(await redCommits(scratch, together)).toEqual([]);
  const reviews = model.requests.filter(({ userText }) => titleIn(userText) === 'other');
  expect(reviews.at(-1).userText).toContain('-left\n+both');
});

test('the checks of queued commits overlap, each in a slot of its own', async () => {
  // A check of a merged tree ends only once the check of a later one has begun.
  const overlap = `n=$(ls src | grep -c job); [ "$n" -lt 2 ] || { true > "$HOME/marks/$n-$ADVISOR_SLOT"; until ls "$HOME"/marks/3-*; do sleep 0.05; done; }`;
  const more = 'reach $name; after job-a; after job-b; after job-c; echo x > src/$name.js';
  const { run, scratch } = await useNight(['job-a', 'job-b', 'job-c'], { more });
  scratch.write({ '../home/marks/made': '' });
  const { exitCode, stderr } = await run(
    '--jobs',
    '3',
    '--check',
    overlap,
    '--writable',
    join(scratch.home, 'marks'),
  );
  expect(exitCode, stderr).toBe(0);
  expect((await scratch.run('ls', ['../home/marks'])).stdout).toBe('2-4\n3-5\nmade');
});

test('workers share the limit of turns, and what is paid for still lands', async () => {
  const { run, prompts, subjects } = await useNight([
    'good-a',
    'good-b',
    'good-c',
    'good-d',
    'good-e',
  ]);
  const { json } = await run('--jobs', '4', '--max-turns', '3');
  expect([json.cause, (await prompts()).length, subjects().length]).toEqual(['limit', 3, 3]);
});

test('a running run takes a note, an answer and a drop, and follows its list', async () => {
  const more = `case $name in
  waits) if says 'own note: Use tabs'; then echo tabs > src/waits.js; else reach waits; after go; fi;;
  endless) echo draft > src/endless.js; reach endless; sleep 600;;
esac`;
  const { run, scratch, subjects } = await useNight(['waits', 'endless', 'ask'], { more });
  const running = run('--jobs', '3');
  const command = async (...args) => expect((await scratch.advisor(args)).exitCode).toBe(0);
  await waitFor(() =>
    ['waits', 'endless'].every((it) => existsSync(join(scratch.home, `reached-${it}`))),
  );
  await waitFor(async () => (await scratch.advisor(['log'])).stdout.includes('is parked'));
  await command('run', 'note', '1', 'Use tabs');
  await command('run', 'drop', '2');
  await command('lead', 'answer', 'Blue');
  scratch.write({
    'TASKS.md': `- [ ] good\n${readFileSync(join(scratch.project, 'TASKS.md'), 'utf8')}`,
  });
  scratch.write({ '../home/reached-go': '' });

  const { json, exitCode } = await running;
  expect(statesOf(json)).toEqual({ waits: 'done', endless: 'dropped', ask: 'done', good: 'done' });
  expect([exitCode, subjects().sort()]).toEqual([0, ['ask', 'good', 'waits']]);
  const byTitle = Object.fromEntries(json.tasks.map((it) => [it.title, it]));
  expect(byTitle.good.id).toBe(4);
  expect(scratch.git('show', `${byTitle.endless.ref}:src/endless.js`)).toBe('draft');
});

test('a task that is dropped and retried at once waits for its last attempt to end', async () => {
  const { scratch, run, subjects } = await useNight(['good']);
  const gate = `test ! -e src/good.js || { touch "$GATE/checking"; until [ -e "$GATE/go" ]; do sleep 0.1; done; }`;
  const folder = join(scratch.root, 'gate');
  scratch.write({ '../gate/.keep': '' });
  scratch.env.GATE = folder;
  const running = run('--jobs', '2', '--check', gate, '--writable', folder);
  await waitFor(() => existsSync(join(folder, 'checking')));
  await scratch.advisor(['run', 'drop', '1']);
  await scratch.advisor(['run', 'retry', '1']);
  // Time enough for the scheduler to look at the task again.
  await sleep(1000);
  scratch.write({ '../gate/go': '' });
  expect(await running).toMatchObject({ exitCode: 0 });

  const [{ attempts }] = (await scratch.advisorJson(['status'])).json.leads[0].tasks;
  expect(attempts.map(({ outcome }) => outcome)).toEqual(['cancelled', 'landed']);
  expect(attempts[1].startedAt >= attempts[0].endedAt).toBe(true);
  expect(subjects()).toEqual(['good']);
});

test("one worker's usage limit holds for all, and another's finished work still lands", async () => {
  const more = `case $name in
  limited) after busy
    emit '{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":4102488000}}'
    emit '{"type":"result","is_error":true,"result":"You have hit your weekly limit"}'; exit 1;;
  busy) reach busy; until grep -qs usage_limit "$HOME"/.advisor-kit/journal/*; do sleep 0.05; done; echo x > src/busy.js;;
esac`;
  const { run, prompts } = await useNight(['limited', 'busy', 'good'], { more });
  const { json } = await run('--jobs', '2');
  expect(statesOf(json)).toEqual({ limited: 'open', busy: 'done', good: 'open' });
  expect([json.cause, (await prompts()).length]).toEqual(['limit', 2]);
});

test('Ctrl-C ends the check of a queued commit', async () => {
  const endless =
    '[ "$(ls src | grep -c job)" -lt 2 ] || { true > "$HOME/marks/held"; sleep 9999; }';
  const more = 'reach $name; after job-a; after job-b; echo x > src/$name.js';
  const { scratch, start } = await useNight(['job-a', 'job-b'], { more });
  scratch.write({ '../home/marks/made': '' });
  const marks = join(scratch.home, 'marks');
  const running = scratch.advisor([...start, '--jobs=2', '--check', endless, '--writable', marks]);
  await waitFor(() => existsSync(join(marks, 'held')));
  running.kill('SIGINT');
  expect((await running).stdout).toContain('The run was interrupted');
  expect(processesIn(scratch)).toEqual([]);
});
