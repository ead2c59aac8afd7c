import { join } from 'node:path';
import { agents } from '@advisor-kit/core/rules/agents';
import { loadAdapter } from '@advisor-kit/testkit';
import { useScratch } from '@advisor-kit/testkit/vitest';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readLastTurn, rowsFromEnd } from './transcripts.js';

test.each(agents.filter(({ driver }) => driver === 'hooks').map(({ host }) => host))(
  '%s: no file or no known row is no turn',
  async (host) => {
    const transcripts = await (await loadAdapter(host)).transcripts();
    const { project } = useScratch({ odd: 'null\n[]\n{"type":"user"}\n"event_msg"\n\0\n' });
    expect(await readLastTurn(transcripts, join(project, 'odd'))).toBeUndefined();
    expect(await readLastTurn(transcripts, join(project, 'missing'))).toBeUndefined();
  },
);

test('rows come back whole and reversed at any chunk size, except overlong ones', async () => {
  const scratch = useScratch();
  const rows = fc.array(fc.string({ unit: 'grapheme' }));
  await fc.assert(
    fc.asyncProperty(rows, fc.integer({ min: 1, max: 40 }), async (written, chunkBytes) => {
      scratch.write({ t: written.join('\n') });
      const read = [];
      const options = { chunkBytes, rowBytes: 24 };
      for await (const row of rowsFromEnd(join(scratch.project, 't'), options)) read.unshift(row);
      expect(read).toEqual(written.filter((row) => row && Buffer.byteLength(row) <= 24));
    }),
  );
});
