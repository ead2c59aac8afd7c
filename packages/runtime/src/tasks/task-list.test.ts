import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { createKit } from '../system/kit.js';
import { leftOutNotice, previewTasks, renderTaskPreview } from './task-list.js';

function preview(text) {
  const { env, project } = useScratch({ 'TASKS.md': text });
  return previewTasks(createKit({ env, cwd: project }), 'TASKS.md');
}

test.each([
  ['1. A (depends on 2)\n2. B (depends on 1)', '1 (line 1) needs 2 (line 2) needs 1 (line 1)'],
  [
    '- [ ] T001 A (after T003)\n- [ ] T002 B (needs T001)\n- [ ] T003 C (needs T002)',
    'T003 (line 3)',
  ],
  ['- [ ] T001 A\n- [ ] T002 B\n## Order\n- T001 blocks T002\n- T002 blocks T001', 'T002 (line 2)'],
])('refuses the cycle in %j', async (text, named) => {
  await expect(preview(text)).rejects.toMatchObject({
    code: 'dependency_cycle',
    message: expect.stringContaining(named),
  });
});

test.each([
  '- [x] T001 A (depends on T002)\n- [ ] T002 B (depends on T001)',
  '## Task 1: A\nTask 3 depends on Task 2.\n## Task 2: B\nDepends on Task 1\n## Task 3: C',
  '- [ ] T001 Build it, which requires ES2020\n- [ ] T002 Give up after 3 tries',
])('has nothing to say of %j', async (text) => {
  expect(leftOutNotice(await preview(text))).toEqual([]);
});

test.each([
  ['- [ ] T001 A\n- [ ] T002 B (depends on T001, T099)', 'T099'],
  ['- [ ] T001 A\n- [ ] T002 B (after T001-T099)', 'T099'],
  ['- [ ] T001 A\n- [ ] T002 B\n## Order\n- T099 blocks T002', 'T099'],
  ['- [ ] A\n- [ ] B (blocked by PF-2)', 'PF-2'],
  ['1. A\n2. B, after task 7', '7'],
])('names the unknown dependency in %j', async (text, name) => {
  const list = await preview(text);
  expect(list.tasks[1].unknownDependencies).toEqual([name]);
  expect(renderTaskPreview(list)).toContain(`${name} not in the file`);
  expect(leftOutNotice(list)).toEqual([expect.stringContaining(`no such task: ${name} (line 2)`)]);
});
