import { fileURLToPath } from 'node:url';
import { processesIn, waitFor } from '@advisor-kit/testkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { statesOf, useNight } from './fixtures/night.js';

const titles = ['good', 'flaky', 'broken', 'empty', 'buggy', 'ask', 'commits'];
const preload = `--require=${fileURLToPath(new URL('fixtures/kill-at.cjs', import.meta.url))}`;
const config = 'lead.maxTurns: 1000\nbudget.run.calls: 1000\n';

function contentsOf({ scratch, subjects }, json) {
  const refs = scratch.git('for-each-ref', '--format=%(refname:strip=3) %(tree)', 'refs/advisor');
  const trees = scratch.git('log', '--format=%T', 'main..night');
  return { states: statesOf(json), subjects: subjects(), trees, refs };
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
      const env = { NODE_OPTIONS: preload, KILL_AT: String(points.at(-1) ?? 0) };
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
