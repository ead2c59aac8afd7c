import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { useScratch } from '@advisor-kit/testkit/vitest';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { refusalOf } from './confine.js';

function setUp() {
  const { home, advisorHome, project } = useScratch();
  const clone = join(advisorHome, 'clone');
  mkdirSync(join(clone, 'src/deep'), { recursive: true });
  mkdirSync(join(home, 'documents/deep'), { recursive: true });
  symlinkSync(join(home, 'documents/deep'), join(clone, 'out'));
  symlinkSync(join(home, 'documents/new'), join(clone, 'dangling'));
  symlinkSync('src/deep', join(clone, 'in'));
  const policy = { writable: [clone], hidden: [advisorHome], readable: [] };
  const refusal = (tool_name, tool_input) =>
    refusalOf({ host: 'claude-code', home, clone, policy }, { tool_name, tool_input });
  return { home, project, clone, refusal };
}

test('a write stays in the clone, and a read stays out of the kit', () => {
  const { home, project, clone, refusal } = setUp();
  const allowed = (tool, paths) => paths.filter((file_path) => !refusal(tool, { file_path }));
  const inside = ['a', 'new/folder/a', 'in/a', join(clone, 'src/../a')];
  const outside = ['../a', 'out/a', 'out/../a', 'dangling', '~/a', ` ${project}/a`, `${clone}-2/a`];
  expect(allowed('Write', [...inside, ...outside])).toEqual(inside);
  const open = ['a', join(project, 'README.md'), '~/documents'];
  const closed = ['../config.yaml', '~/.advisor-kit/token', home, '/', '/proc/self/environ'];
  expect(allowed('Grep', [...open, ...closed])).toEqual(open);
  expect(refusal('Agent', { isolation: 'worktree' })).toContain('without "isolation"');
  expect(refusal('Agent', {})).toBeUndefined();
});

test('a write that is allowed lands in the clone', () => {
  const { clone, refusal } = setUp();
  const step = fc.constantFrom('src', 'deep', 'out', 'in', '.', '..');
  // With at most three steps up, every path stays in the scratch.
  const paths = fc
    .array(step, { maxLength: 3 })
    .map((steps) => [clone, ...steps, 'mark'].join('/'));
  fc.assert(
    fc.property(paths, (file_path) => {
      if (refusal('Write', { file_path }) || !existsSync(file_path.slice(0, -'mark'.length)))
        return;
      writeFileSync(file_path, '');
      const marks = ['', 'src', 'src/deep'].map((folder) => join(clone, folder, 'mark'));
      expect(marks.some(existsSync)).toBe(true);
      rmSync(file_path);
    }),
    { seed: 1, numRuns: 200 },
  );
});
