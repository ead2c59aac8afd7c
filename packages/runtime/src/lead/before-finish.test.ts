import { expect, test } from 'vitest';
import { addNotes } from '../review/control.js';
import { takeNotices } from '../review/outbox.js';
import { turnReviewOn } from '../review/state.js';
import { conversation, useWorld, verdict } from './fixtures/world.js';

const answering =
  (stands: boolean) =>
  ({ userText }) =>
    JSON.stringify({ answers: [{ id: /n-\w{6}/.exec(userText)[0], stands }] });

async function withUnconfirmedConcern(request) {
  const world = await useWorld(request);
  await turnReviewOn(world.kit);
  const note = { severity: 'concern', text: 'It leaks.', state: 'held' };
  await addNotes(world.kit, conversation, [note], { source: 'test' });
  return world;
}

test('a concern that stands goes to the worker once, before the lead finishes', async () => {
  const { play, view, calls } = await withUnconfirmedConcern();
  const nothing = verdict('nothing_left');
  await play('Done.', nothing);
  expect(await play('Done.', [nothing, answering(true)])).toMatch(/not finished.*It leaks/s);
  expect((await view()).state).toBe('leading');
  await play('Mended.', nothing);
  await play('Done.', nothing);
  expect([(await view()).state, calls.length]).toEqual(['done', 5]);
});

test.each([
  ['is withdrawn', answering(false), ''],
  ['gets no answer', 'Hello.', expect.stringContaining('stays unconfirmed')],
])('a concern that %s does not keep a task open', async (_, answer, told) => {
  const files = { 'tasks.md': '- [ ] Add login\n' };
  const { kit, play, view } = await withUnconfirmedConcern({ files, taskFile: 'tasks.md' });
  await play('Ready.', verdict('probe'));
  expect(await play('Done.', [verdict('finished'), answer, answer])).toBeUndefined();
  expect((await view()).state).toBe('done');
  const notices = await takeNotices(kit, conversation);
  expect(notices.filter((it) => it.includes('second look')).join()).toEqual(told);
});
