import { writeFiles } from '@advisor-kit/testkit';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { hookStates } from '../../session/hook-context.js';
import { createKit } from '../kit.js';

test('the first version opens with every field, and with its unread notices', async () => {
  const scratch = useScratch();
  const kit = createKit({ env: scratch.env, cwd: scratch.project, warn: expect.fail });
  const wakes = [{ id: 'm2', from: 'lead', text: 'go', stale: false }];
  const kept = { opened: true, promptedAfter: 't1', failure: 'Failed.', notices: ['Unread.'] };
  const renamed = { awaited: 'a1', handed: 'm1', recorded: 't2', wakes, rung: true, served: true };
  const stored = JSON.stringify({ version: 1, data: { ...kept, ...renamed } });
  writeFiles(scratch.root, { [hookStates.path(kit, 'one')]: stored });

  expect(await hookStates.read(kit, 'one')).toEqual({
    ...kept,
    awaitedPrompt: 'a1',
    handedMessage: 'm1',
    recordedTurn: 't2',
    wakeUps: wakes,
    statusPromptSent: true,
    waiterRunning: true,
  });
});
