import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { cloneWorkTree, packageManagerEnv } from './workspace.js';

test('one number in the rules changes both the skill and the runtime of a fresh build', async () => {
  const scratch = useScratch();
  const model = await useModel();
  const clone = await cloneWorkTree(join(scratch.root, 'clone'));
  const rules = join(clone, 'packages/core/rules/consult.yaml');
  const skill = () => readFileSync(join(clone, 'skills/executor-advisor/SKILL.md'), 'utf8');
  expect(skill()).toContain('gets 2 calls');

  writeFileSync(rules, readFileSync(rules, 'utf8').replace('routine: 2', 'routine: 4'));
  // The GitHub Action's own step builds it, in a copy without git, as a runner has it.
  rmSync(join(clone, '.git'), { recursive: true });
  const [build] = parse(readFileSync(join(clone, 'action.yml'), 'utf8')).runs.steps;
  await execa('bash', ['-c', build.run], { cwd: clone, env: packageManagerEnv, extendEnv: false });

  expect(skill()).toContain('gets 4 calls');
  scratch.configure(`model: small\nbaseUrl: ${model.baseUrl}`);
  const bin = join(clone, 'node_modules/.bin/advisor');
  // Only an agent's questions are rationed.
  const asAgent = { env: { CLAUDECODE: '1' } };
  const exitCodes = [];
  for (const question of ['a?', 'b?', 'c?', 'd?', 'e?']) {
    const args = ['consult', question, '--task', 't'];
    exitCodes.push((await scratch.run(bin, args, asAgent)).exitCode);
  }
  expect(exitCodes).toEqual([0, 0, 0, 0, 3]);
});
