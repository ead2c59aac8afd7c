import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { createScratch, repositoryRoot } from '@advisor-kit/testkit';
import { type Measure, timeRatio } from '../figure.js';

const bin = join(repositoryRoot, 'packages/cli/bin/advisor.js');
const ids = Array.from({ length: 100 }, (_, at) => at + 1);
const details = 'Keep prices in cents, and round once at the end.';

const lists = {
  'TASKS.md': ids
    .map(
      (id) => `${id % 10 === 1 ? `## Phase ${id}\n` : ''}- [ ] T${id} [P] Part ${id}\n  ${details}`,
    )
    .join('\n'),
  'tasks.json': JSON.stringify({
    tasks: ids.map((id) => ({ id, title: `Part ${id}`, details, needs: id > 1 ? [id - 1] : [] })),
  }),
};

export const measure: Measure = async () => {
  const scratch = createScratch();
  const node = (...args: string[]) =>
    execFileSync(process.execPath, args, { cwd: scratch.project, env: scratch.env });
  try {
    scratch.write(lists);
    return Object.keys(lists).map((name) => ({
      name: `a dry run of ${ids.length} tasks in ${name}`,
      value: timeRatio(
        () => node(bin, 'run', '--tasks', name, '--dry-run'),
        () => node('-e', '0'),
        21,
      ),
      unit: '× node -e 0',
      target: 5,
    }));
  } finally {
    scratch.remove();
  }
};
