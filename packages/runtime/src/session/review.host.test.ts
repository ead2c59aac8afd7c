import { waitFor } from '@advisor-kit/testkit';
import type { Script } from '@advisor-kit/testkit/models';
import { describe, expect, test } from 'vitest';
import { programs, useRig, verdict } from './fixtures/rig.js';

const notes = (...raised: [severity: string, text: string][]) =>
  JSON.stringify({ notes: raised.map(([severity, text]) => ({ severity, text })) });

describe.each(programs)('review through the hooks of %s', (program) => {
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

    await terminal.waitFor('The lead is waiting');
    expect(rig.heard().slice(2)).toEqual([expect.stringMatching(/Use a map.*Rename tmp/)]);
  });
});
