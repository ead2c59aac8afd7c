import { waitFor } from '@advisor-kit/testkit';
import { addClaude, addCodex, trustCodexHooks } from '@advisor-kit/testkit/hosts';
import { eachTurn, mcpStep } from '@advisor-kit/testkit/models';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { useHerdr } from './fixtures/live.js';

const tool = (name, input) => mcpStep('advisor-kit', name, input);

test('a sandboxed Codex worker opens, inspects and asks its advisor through tools', async () => {
  const scratch = useScratch();
  const worker = await useModel();
  await addCodex(scratch, worker);
  await addClaude(scratch, await useModel(() => 'Keep it simple.'));
  await scratch.advisor(['install', 'codex', '--yes']);
  await trustCodexHooks(scratch);
  const herdr = await useHerdr(scratch, {});
  const pane = await herdr.startAgent('codex', 'worker', ['-s', 'read-only']);
  worker.script = eachTurn(
    tool('herdr_pair', { pane }),
    tool('herdr_inspect', { pane: 'worker-advisor' }),
    tool('herdr_ask', { pane, question: 'Which way?' }),
    'Done.',
  );

  await herdr.submit(pane, 'Ask the advisor');
  await waitFor(() => worker.requests.at(-1)?.toolResults.length === 3, { timeoutMs: 240_000 });

  expect(worker.requests.at(-1).toolResults).toEqual([
    expect.stringContaining('Started worker-advisor'),
    expect.stringContaining('Safe to type'),
    expect.stringMatching(/\[advisor\].*Keep it simple\./s),
  ]);
});
