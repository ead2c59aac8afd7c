import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { createKit } from '@advisor-kit/runtime';
import { writeFiles } from '@advisor-kit/testkit';
import { useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { operations } from './operations.js';

const key = `sk-ant-api03-${'a1B2'.repeat(23)}xAA`;

function project() {
  const scratch = useScratch({
    'src/a b.ts': `// Token\nconst token = "${key}";\n`,
    '.env': 'TOKEN=1\n',
  });
  scratch.write({ 'new.md': 'token\n', '.gitignore': 'built\n', built: 'token\n' });
  const kit = createKit({ env: scratch.env, cwd: scratch.project, workspace: scratch.project });
  const use = async (word, input = {}) => {
    const tool = operations.find(({ command }) => command === `codex ${word}`);
    return tool.render(await tool.run(tool.input.parse(input), kit));
  };
  return { scratch, use };
}

test.each([true, false])(
  'listing and searching skip denied and ignored files (git: %s)',
  async (git) => {
    const { scratch, use } = project();
    if (!git) rmSync(join(scratch.project, '.git'), { recursive: true });
    expect(await use('list')).toBe('.gitignore\nnew.md\nsrc/a b.ts');
    const found = await use('search', { text: 'token' });
    expect(found).toMatch(/^new\.md\n1: token\nsrc\/a b\.ts\n1: \/\/ Token\n2: [^\n]+$/);
    expect(found).not.toContain(key);
    expect(await use('list', { under: 'src' })).toBe('src/a b.ts');
    expect(await use('search', { text: '--absent' })).toBe('(Nothing.)');
    expect(await use('list', { under: '..' })).toContain('outside');
  },
);

test('reading is paged, redacted and kept inside the workspace', async () => {
  const { scratch, use } = project();
  writeFiles(scratch.root, { outside: 'x', 'project/long': 'line\n'.repeat(5000) });
  expect(await use('read', { path: 'src/a b.ts' })).not.toContain(key);
  expect(await use('read', { path: 'long', from: 2 })).toMatch(/^2: line.*5,000 lines\. Read on/s);
  scratch.write({ wide: 'x'.repeat(3000) });
  expect(await use('read', { path: 'wide' })).toMatch(/^1: x{900,1000}…$/);
  expect(await use('read', { path: '.env' })).toMatch(/^(?!.*TOKEN).*denied/s);
  expect(await use('read', { path: '../outside' })).toMatch(/is outside/);
  expect(await use('diff')).toContain('new.md');
});
