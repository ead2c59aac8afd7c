import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { leadRules } from '@advisor-kit/core/rules/lead';
import { writeFiles } from '@advisor-kit/testkit';
import { expect, test } from 'vitest';
import { useWorld, verdict } from './fixtures/world.js';

const finished = (task) => verdict('finished', undefined, { task });

async function listed({ files, ...more } = {}) {
  const tasks = { 'tasks.md': '- [ ] One\n- [ ] Two\n- [ ] Three\n', state: 'good\n' };
  const world = await useWorld({ files: { ...tasks, ...files }, taskFile: 'tasks.md', ...more });
  await world.play('Ready.', verdict('probe'));
  return { ...world, prompt: () => world.calls.at(-1).userText };
}

test("the advisor gets the task's whole change, its base, the checks and the instructions", async () => {
  const rules = { 'AGENTS.md': 'Use tabs.', 'CLAUDE.md': 'Use tabs.' };
  const { scratch, play, prompt } = await listed({ files: rules, checks: ['grep good state'] });
  const lines = Array.from({ length: 100 }, (_, n) => `line ${n} of a`);
  scratch.write({ 'a.ts': `${lines.join('\n')}\n`, state: 'bad\n' });
  const base = scratch.git('rev-parse', 'HEAD').slice(0, 12);
  await play('Done.', finished(1));
  scratch.git('add', '-A');
  scratch.git('commit', '-qm', 'Add');
  await play('Stuck.', verdict('park', 'Which state?', { task: 1 }));
  expect(prompt()).toContain(`+${lines.join('\n+')}`);
  expect(prompt()).toContain(`base commit ${base}`);
  expect(prompt()).toContain('For Task 1, `grep good state` failed with exit code 1');
  expect(prompt().match(/Use tabs/g)).toHaveLength(1);
  expect(prompt().indexOf('Use tabs')).toBeLessThan(prompt().indexOf("The user's task list"));

  scratch.write({ 'b.ts': 'second\n' });
  await play('Begun.', verdict('doubt', 'Go on.'));
  expect(prompt().match(/^\+.*/gm)).toEqual(['+second']);
  expect(prompt()).toContain('Task 1: Which state?');
});

test('a change that outgrows the window keeps the newest file, and says what is missing', async () => {
  const { scratch, play, prompt, events } = await listed();
  for (let n = 0; n < 30; n++) scratch.write({ [`${n}.ts`]: `${n} word\n`.repeat(400) });
  await play('Begun.', verdict('doubt', 'Go on.'));
  scratch.write({ 'z.ts': 'newest\n'.repeat(900) });
  await play('Done.', finished(1));
  expect(prompt()).toContain('+newest');
  expect(prompt()).toContain('You are not shown');
  expect(prompt().length).toBeLessThan(leadRules.window.change + 4000);
  expect(await events('not_shown')).toHaveLength(1);
});

const edit = (path) => ({ kind: 'edit', name: 'Write', paths: [path], input: '', result: '' });

test.each([
  ['its host', (tree) => ({ cwd: tree })],
  ['its edits', (tree, project) => ({ cwd: project, toolCalls: [edit(join(tree, 'state'))] })],
])('checks and evidence follow the worker into a worktree that %s shows', async (_, moved) => {
  const { scratch, play, prompt } = await listed({ checks: ['grep good state'] });
  const tree = join(scratch.root, 'tree');
  scratch.git('worktree', 'add', '-q', tree);
  writeFiles(tree, { state: 'bad\n' });
  expect(await play('Done.', finished(1), moved(tree, scratch.project))).toContain('check fails');
  expect(prompt()).toContain('+bad');
  expect(await play('Done.', finished(1), { cwd: scratch.home })).toContain('check fails');
  rmSync(tree, { recursive: true });
  expect(await play('Done.', finished(1))).toContain('finished and checked');
});

test('checks run at every finish, though only ignored files changed', async () => {
  const files = { '.gitignore': 'broken\n' };
  const { scratch, play } = await listed({ files, checks: ['test ! -e broken'] });
  expect(await play('Done.', finished(1))).toContain('finished and checked');
  scratch.write({ broken: '' });
  expect(await play('Done.', finished(2))).toContain('check fails');
});

test('a moved test is no flag, unless it stops being one', async () => {
  const files = { 'a.test.js': "test('a', one);\n", 'b.test.js': "test('b', two);\n" };
  const { scratch, play, events } = await listed({ files });
  const at = (name) => join(scratch.project, name);
  renameSync(at('a.test.js'), at('a.test.ts'));
  await play('Done.', finished(1));
  expect(await events('tests_flagged')).toEqual([]);
  renameSync(at('b.test.js'), at('b.old'));
  await play('Done.', finished(2));
  expect(await events('tests_flagged')).toHaveLength(1);
});

test('a denied file that the worker printed is neither sent nor stored', async () => {
  const { scratch, play, prompt } = await listed();
  const call = { kind: 'shell', name: 'Bash', command: 'cat .env', input: '', result: 'canary' };
  await play('Read.', verdict('hold'), { toolCalls: [call] });
  expect(prompt()).toContain('Withheld');
  expect(prompt()).not.toContain('canary');
  expect((await scratch.run('grep', ['-r', 'canary', scratch.home])).stdout).toBe('');
});
