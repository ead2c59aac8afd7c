import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { addClaude, addCodex } from '@advisor-kit/testkit/hosts';
import { eachTurn, shellStep } from '@advisor-kit/testkit/models';
import { useModel } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { useNight, verdict } from './fixtures/night.js';

test.each(['claude', 'codex'])(
  'with no install, a worker of %s is watched, and has consult as its one tool of the kit',
  async (host) => {
    const advisor = ({ userText }) =>
      userText.includes('In hand') ? verdict('finished') : '{"note": "That file is not there."}';
    const { scratch, run } = await useNight(['loop'], { advisor });
    const first = eachTurn(
      shellStep('echo BROKEN > src/loop.js'),
      ...Array(6).fill(shellStep('cat no-such-file')),
      'Done.',
    );
    const second = eachTurn(shellStep('echo fine > src/loop.js'), 'Done.');
    const worker = await useModel((it) =>
      (it.allText.includes('a check fails') ? second : first)(it),
    );
    await (host === 'claude' ? addClaude : addCodex)(scratch, worker);
    if (host === 'codex') rmSync(join(scratch.bin, 'claude'));

    const { exitCode, stderr } = await run();
    expect(exitCode, stderr).toBe(0);
    expect(stderr).toContain('Watch: That file is not there.');
    // In the first turn if the watch was quick enough, and else in the second.
    const { allText, raw } = worker.requests.at(-1);
    expect(allText).toContain('That file is not there.');
    expect(allText).toContain('The `consult` tool');
    expect(raw).not.toMatch(/lead_start|plan_start/);
    const { json } = await scratch.advisorJson(['report']);
    expect(json.tasks[0].work.watch).toEqual(['That file is not there.']);
  },
  300_000,
);
