import { expect, test } from 'vitest';
import { conversation, useWorld, verdict } from './fixtures/world.js';
import { resumeLead } from './lifecycle.js';

const files = { 'TASKS.md': '- [ ] One\n- [ ] Two\n- [ ] Three\n', 'a.js': 'let a;\n' };
const statesOf = async (world) => (await world.view()).tasks.map(({ state }) => state);

test('the constraints go with every task', async () => {
  const world = await useWorld({ files, taskFile: 'TASKS.md', constraints: ['No new packages'] });
  await world.play('Ready.', verdict('probe'));
  const second = await world.play('Done.', verdict('finished'));
  expect(second).toMatch(/No new packages[\s\S]*Task 2: Two/);
  expect((await world.view()).tasks[0].unchanged).toBe(true);
});

test('tests that a parked task left broken hold the lead once, and blame no other task', async () => {
  const checks = ['! grep -H BROKEN a.js'];
  const world = await useWorld({
    files,
    taskFile: 'TASKS.md',
    checks,
    config: 'lead.checkRetries: 0',
  });
  await world.play('Ready.', verdict('probe'));
  world.scratch.write({ 'a.js': 'BROKEN\n' });
  expect(await world.play('Done.', verdict('finished'))).toContain('Task 2: Two');
  expect(await world.play('Done.')).toBeUndefined();
  expect(await statesOf(world)).toEqual(['parked', 'open', 'open']);
  expect(await world.events('hold')).toMatchObject([{ data: { cause: 'same_failure' } }]);

  world.scratch.write({ 'a.js': 'mended\n' });
  await resumeLead(world.kit, conversation, { retry: true });
  expect(await world.deliver()).toContain('Task 1: One');
  for (let task = 0; task < 3; task++) await world.play('Done.');
  expect(await statesOf(world)).toEqual(['finished', 'finished', 'finished']);
});

test.each([
  ['blocker', 'parked', 2],
  ['concern', 'finished', 2],
  ['nit', 'finished', 0],
])(
  'a %s that never goes away leaves its task %s after %i rounds',
  async (severity, state, rounds) => {
    const world = await useWorld({ files, taskFile: 'TASKS.md' });
    await world.play('Ready.', verdict('probe'));
    const notes = [
      { severity, text: 'It is never set.', file: 'a.js', quote: 'let a;' },
      { severity: 'blocker', text: 'Made up.', file: 'a.js', quote: 'no such line' },
    ];
    world.script(verdict('finished', undefined, { notes }));
    for (let round = 0; round < rounds; round++) {
      const sent = await world.play('Done.');
      expect(sent).toContain(`${severity} (a.js:1): It is never set.`);
      expect(sent).not.toContain('Made up');
    }
    expect(await world.play('Done.')).toContain('Task 2: Two');
    expect((await world.view()).tasks[0]).toMatchObject({
      state,
      notes: [{ severity, fate: 'open' }],
    });
  },
);
