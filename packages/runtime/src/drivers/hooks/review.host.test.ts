import { waitFor } from '@advisor-kit/testkit';
import { type Script, shellStep } from '@advisor-kit/testkit/models';
import { describe, expect, test } from 'vitest';
import { gated, programs, useRig, verdict } from './fixtures/rig.js';

const notes = (...raised: [severity: string, text: string][]) =>
  JSON.stringify({ notes: raised.map(([severity, text]) => ({ severity, text })) });
const work = [shellStep('cat README.md'), 'I did the work.'];
const race = 'The cache is read before the lock is taken.';
const injection = 'The query is built from raw user input.';

describe.each(programs)('review through the hooks of %s', (program) => {
  test('delivers a nit, holds a concern through a failure, and brings a late blocker', async () => {
    const rig = await useRig(program);
    await rig.scratch.advisor(['review', 'on']);
    const terminal = await rig.open();
    async function turn(prompt: string, ...reviews: Parameters<typeof rig.advisorSays>) {
      rig.workerSays(...work, 'Noted.');
      rig.advisorSays(...reviews);
      await terminal.submit(prompt);
    }
    const told = (text: string) => rig.heard().filter((heard) => heard.includes(text));

    const first = gated(notes(['nit', 'Rename tmp to total.'], ['concern', race]));
    await turn('Add a cache', first.line);
    await waitFor(() => rig.advisor.requests.length === 1);
    terminal.type('my own draft');
    await terminal.waitFor('my own draft');
    first.release();
    expect(await terminal.waitFor(/Noted\./)).toContain('my own draft');
    await terminal.waitFor(race);
    expect([told('Rename tmp').length, told(race).length]).toEqual([1, 0]);

    terminal.keys('C-u');
    rig.workerSays(...work);
    rig.advisorSays({ error: { status: 401 } });
    await terminal.submit('Add eviction');
    await terminal.waitFor('Not reviewed');
    expect((await rig.scratch.advisor(['review', 'notes'])).stdout).toContain(race);

    const last = notes(['concern', race], ['blocker', injection]);
    await turn('Add search', last, last);
    await waitFor(() => told(injection).length === 1 && told(race).length === 1);
    expect(rig.advisor.requests).toHaveLength(4);
    expect(told('Rename tmp')).toHaveLength(1);
    rig.expectNoDoorbell();
  });

  test("sends notes with the lead's next message, and starts no turn for them", async () => {
    const rig = await useRig(program);
    await rig.scratch.advisor(['review', 'on']);
    const reviewed = () => rig.scratch.advisor(['review', 'notes']);
    const verdicts = [verdict('answer', 'Use a map.'), verdict('hold')];
    rig.fallback.advisor = (async ({ system }) => {
      if (system.includes('"notes"')) return notes(['nit', 'Rename tmp to total.']);
      await waitFor(async () => verdicts.length < 2 || /Rename/.test((await reviewed()).stdout));
      return verdicts.shift() ?? '';
    }) satisfies Script;
    rig.workerSays(rig.startsLead(), 'Which structure?', 'Which colour do you like?');
    const terminal = await rig.open();
    await terminal.submit('Lead this');

    await terminal.waitFor('The lead holds');
    expect(rig.heard().slice(2)).toEqual([expect.stringMatching(/Use a map.*Rename tmp/)]);
  });
});
