import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { repositoryRoot } from '@advisor-kit/testkit';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { expectThreeJobs, expectWorkingInstall, npmInstall } from './new-user.js';
import { cloneWorkTree } from './workspace.js';

test('the repository installs into a project from a git URL', async () => {
  const scratch = useScratch({ 'package.json': '{}' });
  const clone = await cloneWorkTree(join(scratch.root, 'clone'));
  const bin = await npmInstall(scratch, ['--allow-git=root', `git+file://${clone}`]);
  rmSync(clone, { recursive: true });
  await expectWorkingInstall(scratch, bin, 'codex');
});

test("the README's line installs it globally", async () => {
  const scratch = useScratch();
  const clone = await cloneWorkTree(join(scratch.root, 'clone'));
  const readme = readFileSync(join(repositoryRoot, 'README.md'), 'utf8');
  const [, line] = /^npm install (.*git\+file.*)$/m.exec(readme);
  const args = line.replaceAll('"', '').replace('$PWD', clone).split(' ');
  expect(args).toContain('--global');
  const bin = await npmInstall(scratch, args, clone);
  rmSync(clone, { recursive: true });
  await expectWorkingInstall(scratch, bin, 'claude-code');
  await expectThreeJobs(scratch, bin);
});
