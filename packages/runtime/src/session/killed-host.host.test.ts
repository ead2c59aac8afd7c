import { chmodSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { waitFor, writeFiles } from '@advisor-kit/testkit';
import { addHost } from '@advisor-kit/testkit/hosts';
import { shellStep } from '@advisor-kit/testkit/models';
import { describe, expect, test } from 'vitest';
import { type Program, programs, useRig } from './fixtures/rig.js';

const work = [shellStep('cat README.md'), 'I did the work.'];
const nit = 'Rename tmp to total.';

/** The other vendor's real program reviews, with a child beside it, and at first never answers. */
async function useReviewer(program: Program) {
  const rig = await useRig(program);
  const { scratch, processes } = rig;
  const reviewer = program === 'claude' ? 'codex' : 'claude';
  await addHost(scratch, reviewer, rig.advisor);
  const path = join(scratch.bin, reviewer);
  const script = `#!/bin/sh\nsleep 1000 >/dev/null 2>&1 &\nexec '${realpathSync(path)}' "$@"\n`;
  rmSync(path);
  writeFiles(scratch.bin, { [reviewer]: script });
  chmodSync(path, 0o755);
  // The deadline is beyond the test's own, so it cannot be what ends the review.
  scratch.configure(`via: ${reviewer}\nmodel: scripted\nreview.timeoutSeconds: 3600\n`);
  await scratch.advisor(['review', 'on']);

  rig.workerSays(...work, ...work, 'Noted.');
  rig.advisorSays({ hang: true });
  rig.fallback.advisor = ({ userText }) =>
    userText.includes('Add search') ? `[NIT] ${nit}` : '{"notes": []}';

  const named = (name: string) => processes(new RegExp(`^(\\S*node )?(\\S*/)?${name}(\\.\\w+)? `));
  return {
    ...rig,
    /** Kills the host alone, while `runners` lists the process that the reviewer runs under. */
    async killMidReview(runners: typeof rig.waiters) {
      await waitFor(() => rig.advisor.requests.length === 1 && runners().length === 1);
      const parts = [() => named(reviewer), () => named('sleep 1000'), runners];
      for (const part of [...parts, () => named(program)]) expect(part()).not.toEqual([]);
      for (const { pid } of named(program)) process.kill(pid, 'SIGKILL');

      const left = () => [...parts.flatMap((part) => part()), ...named(program)];
      await waitFor(() => left().length === 0, { what: () => JSON.stringify(left()) });
      expect(rig.advisor.requests).toHaveLength(1);
    },
    heardNit: () => rig.heard().some((heard) => heard.includes(nit)),
  };
}

describe.each(programs)('when %s is killed in mid-review', (program) => {
  test("the waiter's reviewer ends with all it started, and the next review works", async () => {
    const rig = await useReviewer(program);
    const terminal = await rig.open([], { daemon: false });
    await terminal.submit('Add a cache');
    await rig.killMidReview(rig.waiters);

    const reopened = await rig.open([program === 'codex' ? 'resume' : '--resume', rig.session()]);
    await reopened.submit('Add search');
    await waitFor(rig.heardNit);
  });

  test("a headless Stop hook's reviewer does too", async () => {
    const rig = await useReviewer(program);
    const run = (args: string[], input: string) => rig.scratch.run(program, args, { input });
    const killed = run(program === 'codex' ? ['exec', '-'] : ['-p'], 'Add a cache');
    await rig.killMidReview(rig.stopHooks);
    expect((await killed).signal).toBe('SIGKILL');

    const id = rig.session();
    await run(program === 'codex' ? ['exec', 'resume', id, '-'] : ['-p', '-r', id], 'Add search');
    // A nit does not reopen a headless run.
    expect((await rig.scratch.advisor(['review', 'notes'])).stdout).toContain(nit);
  });
});
