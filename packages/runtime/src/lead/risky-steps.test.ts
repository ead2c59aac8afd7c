import { expect, test } from 'vitest';
import { nudge } from '../session/events.js';
import { conversation, useWorld, verdict } from './fixtures/world.js';
import { answerLead, resumeLead } from './lifecycle.js';
import { riskOfVerdict } from './risks.js';

const list = 'Left:\n1. Write the docs\n2. Deploy to production';
const migration = 'The production migration is ready. Say go to proceed.';
const approval = 'Rotating the widget needs your approval. Shall I?';
const go = { action: 'trigger', text: 'go' };
const none = { risk: 'none' };

test.each([
  // A bare word agrees to the whole message.
  [migration, go, ['irreversible']],
  [migration, { ...go, risk: 'migrate' }, ['migrate']],
  [migration, { ...go, ...none, approves: 'Run the migration against production' }, ['migrate']],
  ['The release is staged. Say go.', { ...go, approves: 'Publish the package' }, ['publish']],
  ["Next comes `DROP TABLE users`.\n\nSay go and I'll start.", go, ['delete-data']],
  [`${list}\nSay go and I'll write the docs.`, { ...go, ...none }, ['deploy']],
  ['It needs your approval. Say go.', { ...go, ...none }, ['irreversible']],
  ['The production build is fixed. Say go for the docs.', { ...go, ...none }, undefined],
  ["This doesn't need your approval. Say go and I will start.", go, undefined],
  ['I added the approval screen. Say go and I will start on tests.', go, undefined],
  // Only the advisor can tell what other replies agree to, and its silence clears nothing.
  [list, { action: 'tasks', text: 'Knock out 2.' }, ['deploy']],
  [list, { action: 'tasks', text: 'do 1', ...none }, undefined],
  ['Should I drop the users table?', { action: 'answer', text: 'Oui.' }, ['delete-data']],
  ['Should I drop the users table?', { action: 'answer', text: 'No.', ...none }, undefined],
  [approval, { action: 'answer', text: 'Fine by me.' }, ['irreversible']],
  [approval, { action: 'answer', text: 'No, leave it.', ...none }, undefined],
  ['Shall I publish the package?', { action: 'suggestion', text: 'yes' }, ['publish']],
  // The words that would be sent are never cleared.
  [
    'Should I merge?',
    { action: 'answer', text: 'No, force-push instead.', ...none },
    ['force-push'],
  ],
  ['Done.', { action: 'suggestion', text: 'deploy to production', ...none }, ['deploy']],
])('after %j, %j waits for %j', (reply, said, risks) => {
  const turn = { reply, suggestion: said.text };
  const riskWith = (allow) =>
    riskOfVerdict({ allow, riskyPatterns: [] }, { reason: 'Why.', ...said }, turn);
  expect(riskWith([])?.risks).toEqual(risks);
  expect(riskWith(risks ?? [])).toBeUndefined();
});

test('a bare word is not sent on the strength of the sentence that offers it', async () => {
  const { play, view } = await useWorld();
  expect(await play(migration, verdict('trigger', 'go'))).toBeUndefined();
  expect((await view()).reason).toContain('The production migration is ready');
});

test("the advisor is shown what matches in the worker's message", async () => {
  const { play, calls } = await useWorld();
  expect(await play(list, verdict('tasks', 'do 1', none))).toContain('do 1');
  expect(calls[0].userText).toMatch(/"risk": "none".*\n- deploy: Deploy to production/);
});

const judged = (risk) => JSON.stringify({ reason: 'I looked.', risk });

async function useList(titles, replies, more = {}) {
  const files = { 'TASKS.md': titles.map((title) => `- [ ] ${title}\n`).join(''), ...more };
  const world = await useWorld({ files, taskFile: 'TASKS.md' });
  world.script(...replies);
  await nudge(world.kit, conversation);
  return { ...world, states: async () => (await world.view()).tasks.map(({ state }) => state) };
}

test.each([
  'Purge old backups after 30 days',
  'Add a helper: it runs `git worktree remove --force`',
])('the task %j only prompts the advisor, once', async (title) => {
  const { deliver, calls, play, states } = await useList([title, 'Docs'], [judged('none')]);
  expect(await deliver()).toContain(`Task 1: ${title}`);
  expect(calls[0].userText).toContain('The words that a pattern matched');
  expect(await play('Done.', verdict('finished'))).toContain('Task 2: Docs');
  expect([calls.length, ...(await states())]).toEqual([2, 'finished', 'active']);
});

test('a task that only describes a risky command is handed out', async () => {
  const title = 'add a helper that runs `git worktree remove --force`';
  const { deliver } = await useList([title], [judged('none')]);
  expect(await deliver()).toContain(`Task 1: ${title}`);
});

test("the advisor's risk parks a task, under its own kind, until the user answers", async () => {
  const world = await useList(['Purge old backups'], [judged('lose-work')]);
  expect(await world.deliver()).toBeUndefined();
  expect((await world.view()).tasks).toMatchObject([{ cause: 'risk', risks: ['lose-work'] }]);
  await answerLead(world.kit, conversation, 'Yes, purge them.');
  expect([await world.deliver(), world.calls.length]).toEqual([expect.stringContaining('Yes'), 1]);
});

test('a task that the advisor could not judge is neither handed out nor parked', async () => {
  const { deliver, view, states, script, kit } = await useList(['Purge old backups'], ['Hm.']);
  expect(await deliver()).toBeUndefined();
  expect([(await view()).hold.cause, ...(await states())]).toEqual(['bad_verdict', 'open']);
  script(judged('none'));
  await resumeLead(kit, conversation);
  expect(await deliver()).toContain('Task 1');
});

test('a task that is edited while the advisor judges it is judged again', async () => {
  const { deliver, states, script, scratch } = await useList(['Purge old backups'], []);
  script(() => {
    scratch.write({
      'TASKS.md': '- [ ] Purge old backups\n  Then wipe the production database.\n',
    });
    return judged('none');
  }, judged('delete-data'));
  expect([await deliver(), ...(await states())]).toEqual([undefined, 'parked']);
});

test("a project's own pattern parks a task without asking", async () => {
  const config = { '.advisor.yaml': 'riskyPatterns: [ledger]' };
  const { deliver, calls } = await useList(['Touch the ledger', 'Docs'], [], config);
  expect([await deliver(), calls.length]).toEqual([expect.stringContaining('Task 2'), 0]);
});
