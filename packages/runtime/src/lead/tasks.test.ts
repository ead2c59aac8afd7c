import fc from 'fast-check';
import { expect, test } from 'vitest';
import { needsOfLead } from '../report/needs.js';
import { useWorld, verdict } from './fixtures/world.js';
import { blockedIds, isUnfinished, nextTask } from './tasks.js';

const cycle = '- [ ] T001 Parser (depends on T002)\n- [ ] T002 Lexer (depends on T001)\n';

test('a lead does not start on a list with a cycle', async () => {
  const starting = useWorld({ files: { 'TASKS.md': cycle }, taskFile: 'TASKS.md' });
  await expect(starting).rejects.toMatchObject({ code: 'dependency_cycle' });
});

test('a cycle that is edited in is named, and the lead goes on once it is gone', async () => {
  const mended = cycle.replace(' (depends on T001)', '');
  const files = { 'TASKS.md': mended };
  const { play, scratch, view, deliver } = await useWorld({ files, taskFile: 'TASKS.md' });
  expect(await play('Ready.', verdict('probe'))).toContain('T002 Lexer');
  scratch.write({ 'TASKS.md': cycle });
  expect(await play('Done.', verdict('finished'))).toBeUndefined();
  expect((await view()).hold).toMatchObject({
    cause: 'task_file',
    reason: expect.stringMatching(/cycle: T001.*T002/),
  });
  scratch.write({ 'TASKS.md': mended });
  expect(await deliver()).toContain('T001 Parser');
});

test('tasks that the worker ticks or deletes are named at the end, and are not called done', async () => {
  const files = { 'TASKS.md': '- [x] Lexer\n- [ ] Parser\n- [ ] Printer\n- [ ] Manual\n' };
  const { play, scratch, view } = await useWorld({ files, taskFile: 'TASKS.md' });
  expect(await play('Ready.', verdict('probe'))).toContain('Parser');
  scratch.write({ 'TASKS.md': '- [x] Lexer\n- [x] Parser\n- [x] Printer\n' });
  await play('All done.', verdict('finished'));
  expect((await view()).reason).toMatch(/^The lead skipped 2 tasks \(3, 4\).* 1 task finished/);
  expect(needsOfLead(await view(), undefined, new Date())).toMatchObject([
    { about: 'skipped', details: ['Task 3: Printer', 'Task 4: Manual'] },
  ]);
});

test('whatever the nesting, tasks follow their dependencies until only parked ones hold them up', () => {
  const shape = fc.record({ need: fc.nat(), parent: fc.nat(9), isParked: fc.boolean() });
  fc.assert(
    fc.property(fc.array(shape, { maxLength: 8 }), (shapes) => {
      const setback = { cause: 'stated', code: 'question', text: '?' };
      const tasks = shapes.map(({ need, parent, isParked }, at) => ({
        id: at + 1,
        // Dependencies point down the list and parents up it, so together they make circles.
        dependsOn: at + 1 < shapes.length ? [at + 2 + (need % (shapes.length - at - 1))] : [],
        parent: parent > 0 && parent <= at ? parent : undefined,
        status: isParked && need % 3 === 0 ? { kind: 'parked', setback } : { kind: 'open' },
      }));
      for (let task = nextTask(tasks); task; task = nextTask(tasks)) {
        expect(task.dependsOn.filter((id) => isUnfinished(tasks[id - 1]))).toEqual([]);
        task.status = { kind: 'finished' };
      }
      const open = tasks.filter(({ status }) => status.kind === 'open').map(({ id }) => id);
      expect(new Set(open)).toEqual(blockedIds(tasks));
    }),
  );
});
