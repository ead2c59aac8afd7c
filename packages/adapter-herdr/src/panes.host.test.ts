import { serverKinds } from '@advisor-kit/herdr-stand-in';
import { createKit } from '@advisor-kit/runtime';
import { waitFor } from '@advisor-kit/testkit';
import { addClaude } from '@advisor-kit/testkit/hosts';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test, vi } from 'vitest';
import { connect } from './connect.js';
import { deliver } from './deliver.js';
import { useHerdr } from './fixtures/live.js';
import { findAgent } from './panes.js';

test.each(serverKinds)('an agent is followed through a move and a handoff: %s', async (kind) => {
  const scratch = useScratch();
  const model = await useModel(() => 'Done.');
  await addClaude(scratch, model);
  const live = await useHerdr(scratch, { kind });
  const pane = await live.startAgent('claude', 'worker');
  await live.call('pane.split', { target_pane_id: pane, direction: 'right' });
  const herdr = await connect(createKit({ env: scratch.env }));
  const target = await findAgent(herdr, 'worker');
  const first = target.identity;
  const send = async (text) => {
    const { problem, outcome } = await deliver(herdr, target, { text, waitMs: 60_000 });
    return problem ?? outcome;
  };
  const onEvent = vi.fn();
  const watch = herdr.client.watch(pane, onEvent);
  await waitFor(() => onEvent.mock.calls.length > 0);

  await live.moveToNewWorkspace(pane);
  expect(await send('One')).toBe('delivered');
  expect(target.identity.pane).not.toBe(first.pane);

  await live.handOff();
  await waitFor(() => !watch.isOpen());
  expect(await send('Two')).toBe('delivered');
  expect(target.identity.terminal).not.toBe(first.terminal);
  await waitFor(() => model.requests.length === 2);
  expect(model.requests.map(({ userText }) => userText)).toEqual(['One', 'Two']);
});
