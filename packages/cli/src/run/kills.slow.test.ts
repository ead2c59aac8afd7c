import { processesIn, waitFor } from '@advisor-kit/testkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { killedAt, statesOf, useNight } from './fixtures/night.js';

const titles = ['good', 'flaky', 'broken', 'empty', 'buggy', 'ask', 'commits'];
const config = 'lead.maxTurns: 1000\nbudget.run.calls: 1000\n';

function contentsOf({ scratch, subjects }, json) {
  const refs = scratch.git('for-each-ref', '--format=%(refname:strip=3) %(tree)', 'refs/advisor');
  const trees = scratch.git('log', '--format=%T', 'main..night');
  const named = json.tasks.map(({ ref }) => ref?.split('/').at(-1));
  return { named, states: statesOf(json), subjects: subjects(), trees, refs };
}

test('killed at 60 seeded points and resumed, a run ends with the same contents', {
  timeout: 900_000,
}, async () => {
  const calm = await useNight(titles, { config });
  const expected = contentsOf(calm, (await calm.run()).json);
  expect(expected.subjects).toEqual(['good', 'flaky', 'buggy', 'commits']);

  const points = fc.sample(fc.integer({ min: 1, max: 260 }), { seed: 15, numRuns: 60 });
  while (points.length > 0) {
    const night = await useNight(titles, { config });
    const { scratch } = night;
    let args = night.start;
    for (;;) {
      const env = killedAt(points.at(-1) ?? 0);
      const { signal, stdout, stderr } = await scratch.advisor([...args, '--json'], { env });
      if (signal === 'SIGKILL') {
        points.pop();
        await waitFor(() => processesIn(scratch).length === 0);
        args = ['run', '--resume'];
        continue;
      }
      const json = JSON.parse(stdout);
      if (json.error?.code === 'no_run') args = night.start;
      else {
        expect(json.error, stderr).toBeUndefined();
        expect(contentsOf(night, json), stderr).toEqual(expected);
        break;
      }
    }
  }
});

async function kill({ scratch }, args, env) {
  expect((await scratch.advisor(args, { env })).signal).toBe('SIGKILL');
  await waitFor(() => processesIn(scratch).length === 0);
}

test('a task stays dropped after a kill just as its commit left the branch', async () => {
  const night = await useNight(['good-a', 'good-b']);
  await night.run();
  await kill(night, ['run', 'drop', '1'], killedAt(1, 'update-ref.*refs/heads/night'));
  expect(night.subjects()).toEqual(['good-b']);
  expect((await night.resume()).json.tasks).toMatchObject([
    { state: 'dropped' },
    { state: 'done', checked: true },
  ]);
});

test('a parked task names its work after a kill just as its clone let go of that', async () => {
  const night = await useNight(['crash']);
  // The clone's record is written three times at the start, and then when it takes and frees the task.
  await kill(night, night.start, killedAt(5, 'state/run-clones/[^ ]*json$'));
  const [{ state, ref }] = (await night.resume()).json.tasks;
  expect([state, night.scratch.git('show', `${ref}:src/crash.js`)]).toEqual(['parked', 'half']);
});

test("a terminal's Ctrl-C, which reaches git too, does not count against the task", async () => {
  const night = await useNight(['good'], { config: 'lead.checkRetries: 0' });
  const { scratch } = night;
  const interrupts = 'case "$*" in *unpack-objects*) mkdir ~/once && kill -INT 0;; esac';
  scratch.write({ '../bin/git': `#!/bin/sh\n${interrupts}\nexec /usr/bin/git "$@"\n` });
  await scratch.run('chmod', ['+x', '../bin/git']);
  // In a process group of its own, as a shell would start it.
  const { json } = await scratch.advisorJson(night.start, { detached: true });
  expect(json.reason).toContain('interrupted');
  expect((await night.resume()).json.tasks).toMatchObject([{ state: 'done' }]);
  expect(await night.prompts()).toHaveLength(1);
});
