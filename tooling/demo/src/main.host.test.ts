import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { repositoryRoot } from '@advisor-kit/testkit';
import { expect, test } from 'vitest';

test.each(['claude', 'codex'])('the demo leads %s through three checked tasks', async (program) => {
  const args = [
    '--import=tsx',
    '--conditions=advisor-kit-source',
    'tooling/demo/src/main.ts',
    program,
  ];
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: repositoryRoot });

  expect(stdout).toContain('SCRIPTED');
  expect(stdout.match(/check_(passed|failed)/g)).toEqual([
    'check_passed',
    'check_failed',
    'check_passed',
    'check_passed',
  ]);
  expect(stdout).toMatch(/is done\..*3 tasks finished/);
});
