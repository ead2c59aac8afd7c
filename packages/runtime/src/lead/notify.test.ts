import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { nudge } from '../session/events.js';
import { conversation, useWorld, verdict } from './fixtures/world.js';

const config = `notify: 'echo "$ADVISOR_EVENT|$ADVISOR_MESSAGE" >> told'`;
const billing = 'Bill monthly or yearly?';

async function useList(...titles: string[]) {
  const files = { 'TASKS.md': titles.map((title) => `- [ ] ${title}\n`).join('') };
  const world = await useWorld({ taskFile: 'TASKS.md', files, config });
  await nudge(world.kit, conversation);
  await world.deliver();
  return {
    ...world,
    park: (task, question) => world.play(question, verdict('park', question, { task })),
    finish: (task) => world.play('Done.', verdict('finished', undefined, { task })),
    told: () => readFileSync(join(world.scratch.advisorHome, 'told'), 'utf8').trim().split('\n'),
  };
}

test('a parked question is told once, and the wait for it once', async () => {
  const { park, finish, told, deliver, play, passMinutes, calls } = await useList('A', 'B', 'C');
  await finish(1);
  await park(2, billing);
  await finish(3);
  const notices = [
    `task_parked|Task 2 (B) is parked: ${billing}`,
    'hold|Nothing else can move: 1 task parked.',
  ];
  expect(told()).toEqual(notices);

  for (let hour = 0; hour < 3; hour++) {
    passMinutes(60);
    await deliver();
    await play(billing, undefined, { startedBy: 'host' });
  }
  expect([told(), calls.length]).toEqual([notices, 3]);
});

test('each question is told, also the one that brings the run to a stand', async () => {
  const { park, told } = await useList('A', 'B', 'C', 'D');
  for (const task of [1, 2, 3, 4]) await park(task, `Question ${task}?`);
  expect(
    told()
      .join('\n')
      .match(/Question \d|^hold/gm),
  ).toEqual(['Question 1', 'Question 2', 'Question 3', 'Question 4', 'hold']);
});
