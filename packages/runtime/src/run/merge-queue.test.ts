import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openMergeQueue } from './merge-queue.js';

/** A commit is named by the changes in it. Those with one `file` conflict, and two of one `clash` fail. */
const change = fc.record({
  file: fc.nat(12),
  clash: fc.nat(8),
  isRefused: fc.nat(9).map((it) => it === 0),
});

test('in any order of events, only a tree that has passed lands, and every entry gets an answer', async () => {
  const property = fc.asyncProperty(
    fc.scheduler(),
    fc.array(change, { maxLength: 7 }),
    fc.nat(6),
    async (events, changes, movedAt) => {
      const later = () => events.schedule(Promise.resolve());
      const idsIn = (commit) => commit.split(' ').filter((it) => changes[it]);
      const shares = (key, ids) => new Set(ids.map((it) => changes[it][key])).size < ids.length;
      const passed = new Set();
      let [tip, head] = ['base', 'base'];
      let moves = 0;
      const land = openMergeQueue(
        {
          async apply({ files: [id] }, onto) {
            await later();
            const commit = `${onto} ${id}`;
            if (shares('file', idsIn(commit))) return { kind: 'conflict', paths: [] };
            return {
              kind: 'applied',
              candidate: { commit, tree: commit, parent: onto, files: [id] },
            };
          },
          async finish(candidate, _, parent) {
            await later();
            expect(candidate.parent).toBe(parent);
            return changes[candidate.files[0]].isRefused
              ? { kind: 'refused' }
              : { kind: 'made', candidate };
          },
        },
        () => head,
      );
      const entry = (id) => ({
        candidate: { files: [id] },
        message: () => '',
        async check({ tree }, signal) {
          await later();
          if (signal.aborted || shares('clash', idsIn(tree))) return { result: 'failed' };
          passed.add(tree);
          return undefined;
        },
        async advance(from, { commit }) {
          if (moves++ === movedAt) tip += ' users';
          const isMoved = from === tip;
          if (isMoved) expect(passed).toContain(commit);
          head = tip = isMoved ? commit : tip;
          return isMoved;
        },
      });

      const all = Promise.all(changes.map((_, id) => later().then(() => land(entry(`${id}`)))));
      const landings = await events.waitFor(all);
      for (const [id, { kind }] of landings.entries()) {
        expect(idsIn(tip).includes(`${id}`)).toBe(kind === 'landed');
        // Nothing is sent back for the fault of a change that did not land.
        if (kind === 'conflict') expect(shares('file', [...idsIn(tip), id])).toBe(true);
        if (kind === 'failed') expect(shares('clash', [...idsIn(tip), id])).toBe(true);
      }
    },
  );
  await fc.assert(property, { numRuns: 200 });
});
