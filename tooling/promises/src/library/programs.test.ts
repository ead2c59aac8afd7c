import { spawnSync } from 'node:child_process';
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

test('the example in the manual prints what the manual shows', async () => {
  const note = { severity: 'nit', text: 'Name the factor 100.' };
  const replies = ['Yes, once the total is rounded.', JSON.stringify({ notes: [note] })];
  expect(await run(blockIn('js'), ...replies)).toBe(blockIn('text'));
});

test('every name in the manual can be imported from where it says', async () => {
  const imports = [...manual.matchAll(/^\| `([\w/]+)` +\|([^|]+)/gm)].flatMap(([, from, cell]) =>
    cell.match(/\w+/g).map((name) => `import { ${name} } from '@advisor-kit/${from}';`),
  );
  expect(imports.length).toBeGreaterThan(20);
  expect(await run(`${imports.join('\n')} console.log('loaded');`)).toBe('loaded');
});

test('the example type-checks against the shipped declarations', () => {
  writeFileSync(join(installed, 'example.ts'), blockIn('js'));
  const tsc = join(repositoryRoot, 'node_modules/typescript/bin/tsc');
  const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--types', 'node'];
  const { stdout, status } = spawnSync(process.execPath, [tsc, ...flags, 'example.ts'], {
    cwd: installed,
    encoding: 'utf8',
  });
  expect({ stdout, status }).toEqual({ stdout: '', status: 0 });
});

test('an inner module cannot be imported', async () => {
  const inner = ['core/agents', 'core/rules/lead', 'core/dist/index.js', 'runtime/system/kit'];
  const program = `for (const path of ${JSON.stringify(inner)})
    await import('@advisor-kit/' + path).catch(({ code }) => console.log(code));`;
  expect((await run(program)).split('\n')).toEqual(
    inner.map(() => 'ERR_PACKAGE_PATH_NOT_EXPORTED'),
  );
});
