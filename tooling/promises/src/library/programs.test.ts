import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { repositoryRoot } from '@advisor-kit/testkit';
import { inOrder } from '@advisor-kit/testkit/models';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { afterAll, expect, test } from 'vitest';
import { installBuiltPackages } from './installed-packages.js';

const installed = installBuiltPackages();
afterAll(() => rmSync(installed, { recursive: true }));

const manual = readFileSync(join(repositoryRoot, 'docs/reference/library.md'), 'utf8');
const blockIn = (language) => manual.split(`\`\`\`${language}\n`)[1].split('\n```')[0];

/** Runs a program in a project with one uncommitted change, whose advisor gives these replies. */
async function run(program, ...replies) {
  const scratch = useScratch({ 'pay.js': 'const total = price;\n' });
  scratch.write({ 'pay.js': 'const total = price * 100;\n' });
  const usage = { input: 900, cached: 0, output: 100 };
  const model = await useModel(inOrder(...replies.map((text) => ({ text, usage }))));
  scratch.configure(`model: small\nbaseUrl: ${model.baseUrl}\n`);
  writeFileSync(join(installed, 'program.js'), program);
  const { stdout, stderr, exitCode } = await scratch.run('node', [join(installed, 'program.js')]);
  expect({ stderr, exitCode }).toEqual({ stderr: '', exitCode: 0 });
  return stdout;
}

test('a program written for 0.1.0 gets the results that it got then', async () => {
  const program = readFileSync(join(import.meta.dirname, '../../promised/program.js'), 'utf8');
  expect(await run(program, 'Round it.', '{"notes": []}')).toBe('All as in 0.1.0.');
});

test('the example in the manual prints what the manual shows', async () => {
  const note = { severity: 'nit', text: 'Name the factor 100.' };
  const replies = ['Yes, once the total is rounded.', JSON.stringify({ notes: [note] })];
  expect(await run(blockIn('js'), ...replies)).toBe(blockIn('text'));
});

test('every name in the manual is promised', () => {
  const promised = readFileSync(join(import.meta.dirname, '../../promised/exports.txt'), 'utf8');
  const names = [...manual.matchAll(/^\| `([\w/]+)` +\|([^|]+)/gm)].flatMap(([, from, cell]) =>
    cell.match(/\w+/g).map((name) => `@advisor-kit/${from} ${name}: `),
  );
  expect(names.length).toBeGreaterThan(20);
  expect(names.filter((name) => !promised.includes(name))).toEqual([]);
});

test('an inner module cannot be imported', async () => {
  const inner = ['core/agents', 'core/compat', 'core/dist/lead.js', 'runtime/platform'];
  const program = `for (const path of ${JSON.stringify(inner)})
    await import('@advisor-kit/' + path).catch(({ code }) => console.log(code));`;
  expect((await run(program)).split('\n')).toEqual(
    inner.map(() => 'ERR_PACKAGE_PATH_NOT_EXPORTED'),
  );
});
