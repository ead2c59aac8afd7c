import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { addClaude, addCodex, addProgram } from '@advisor-kit/testkit/hosts';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { cloneWorkTree } from './workspace.js';

async function setUp() {
  const scratch = useScratch();
  const model = await useModel();
  const clone = await cloneWorkTree(join(scratch.root, 'clone'));
  async function succeeds(program, args, input) {
    const { exitCode, stdout, stderr } = await scratch.run(program, args, { input: input ?? '' });
    expect(exitCode, `${stdout}\n${stderr}`).toBe(0);
  }
  return { scratch, model, clone, succeeds, skills: readdirSync(join(clone, 'skills')) };
}

async function expectListedTwice(scratch, host) {
  await scratch.advisor(['install', host, '--yes']);
  const { checks } = (await scratch.advisorJson(['doctor'])).json;
  expect(checks.find(({ name }) => name === 'skills').detail).toContain('marketplace plugin');
}

test('`skills add` installs every skill of the repository, and nothing else', async () => {
  const { scratch, clone, succeeds, skills } = await setUp();
  await addProgram(scratch, 'skills');
  await succeeds('skills', ['add', clone, '-a', 'claude-code', 'codex', '-y']);
  expect(readdirSync(join(scratch.project, '.agents/skills'))).toEqual(skills);
});

test('Claude Code installs the repository as a plugin and offers its skills', async () => {
  const { scratch, model, clone, succeeds, skills } = await setUp();
  await addClaude(scratch, model);
  await succeeds('claude', ['plugin', 'validate', '--strict', clone]);
  await succeeds('claude', ['plugin', 'marketplace', 'add', clone]);
  await succeeds('claude', ['plugin', 'install', 'advisor-kit@advisor-kit']);
  await succeeds('claude', ['-p'], 'Hello');
  const hidden = skills.filter((skill) => !model.requests[0].raw.includes(`advisor-kit:${skill}`));
  expect(hidden).toEqual(['advisor-hierarchy']);
  await expectListedTwice(scratch, 'claude-code');
});

test('Codex installs the repository as a plugin and offers its skills', async () => {
  const { scratch, model, clone, succeeds, skills } = await setUp();
  await addCodex(scratch, model);
  await succeeds('codex', ['plugin', 'marketplace', 'add', clone]);
  await succeeds('codex', ['plugin', 'add', 'advisor-kit@advisor-kit']);
  await succeeds('codex', ['exec', '-'], 'Hello');
  const offered = skills.filter((skill) => model.requests[0].raw.includes(`advisor-kit:${skill}`));
  // Only the user may start a hierarchy, so the model is not told of that skill.
  expect(offered).toEqual(skills.filter((skill) => skill !== 'advisor-hierarchy'));
  await expectListedTwice(scratch, 'codex');
});
