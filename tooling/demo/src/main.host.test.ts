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
  expect(stdout).toContain('3 tasks: 3 checked');
  expect(stdout).toMatch(/Add slug\(title\)\s+Called finished too early/);
});
